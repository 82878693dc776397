"""What the charts share: an axis in the language's own numbers, and a look for each side."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Language, Words
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.figures.paper import TextStyle
from subnat_gdi.report.scales import BEHIND

TEXT = TextStyle(7.5)
# The shapes differ too, for a reader who prints in grey.
SIDE_LOOKS: dict[str, dict[str, Any]] = {
    "female": {"color": BEHIND["female"][2], "marker": "o", "markersize": 5},
    "male": {"color": BEHIND["male"][1], "marker": "D", "markersize": 4},
}


def side_keys(outcome: Outcome) -> list[tuple[Words, dict[str, Any]]]:
    label = outcome.study.sides.label
    return [(naming.capital(label(side)), {"facecolor": SIDE_LOOKS[side]["color"]}) for side in SEXES]


def number_axis(axes: Axes, axis: Axis, language: Language) -> None:
    """Round ticks on this axis, faint lines across the chart, and no frame."""
    low, high = axis.get_view_interval()
    ticks = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high)
    shown = [round(float(tick), 12) + 0.0 for tick in ticks if low <= tick <= high]
    axis.set_ticks(shown, [language.number(tick, ",g") for tick in shown], **TEXT.options(""))
    axes.grid(axis="y", color="#e6e8eb", linewidth=0.4)
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
