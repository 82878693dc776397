"""What lies behind a GDI, for its block: the dimensions, and each input with its origin."""

import numpy as np

from subnat_gdi.arrays import relabelled
from subnat_gdi.estimates.comparison import Comparison, GdiParts
from subnat_gdi.findings.digits import USUAL_DECIMALS
from subnat_gdi.indices.parity import SEXES
from subnat_gdi.messages import Language, Message
from subnat_gdi.outcome import Outcome
from subnat_gdi.report import naming
from subnat_gdi.report.page.packing import Block
from subnat_gdi.report.scales import (
    dimension_ratio,
)


def add_development(block: Block, outcome: Outcome, gdi: Comparison, development: GdiParts) -> None:
    _add_dimensions(block, gdi, development, outcome.language)
    _add_inputs(block, development, outcome)


def _add_dimensions(block: Block, gdi: Comparison, development: GdiParts, language: Language) -> None:
    names = list(development.contributions)
    labels = [language.say(naming.capital(Message(f"audit.dimension.{name}"))) for name in names]
    block.describe(dimensions=[{"key": key, "label": text} for key, text in zip(names, labels, strict=True)])
    block.add_labels("driver", development.driver)
    block.add("closed", development.if_driver_closed, USUAL_DECIMALS)
    for name in names:
        block.add(name, dimension_ratio(gdi, name), USUAL_DECIMALS)
        for side in SEXES:
            block.add(f"{name}_{side}", development.dimensions[side][name], USUAL_DECIMALS)


def _add_inputs(block: Block, development: GdiParts, outcome: Outcome) -> None:
    language, inputs = outcome.language, []
    capped_words = {}
    for name, origin in development.origins.items():
        label = development.input_labels[name]
        largest = np.nanmax(development.inputs["male"][name], initial=0)
        decimals = 0 if largest >= 1000 else 1 if largest >= 2 else USUAL_DECIMALS
        inputs.append({"key": name, "label": language.say(label), "decimals": decimals})
        block.add_labels(f"input_{name}_origin", origin)
        for side in SEXES:
            block.add(f"input_{name}_{side}", development.inputs[side][name], decimals)
            capped_words[f"{name}_{outcome.study.sides.key(side)}"] = Message(
                "name.dated", what=label, details=[outcome.study.sides.label(side)]
            )

    def capped(names: str) -> str:
        listed = [capped_words.get(name, name) for name in names.split(", ") if name]
        return language.phrase("page.gdi.capped", inputs=listed) if listed else ""

    block.describe(inputs=inputs)
    block.add_labels("capped", relabelled(development.capped, capped))
