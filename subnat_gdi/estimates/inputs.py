"""Until every caller reads `Panel.figures`."""
# mypy: ignore-errors
# ruff: noqa: ANN001, ANN201


def column(panel, name, side):
    return panel.figures(name, side).value
