"""What the indices' inputs are called in a sentence."""

from subnat_gdi.indices.development import INPUTS
from subnat_gdi.messages import Message, Words
from subnat_gdi.messages.terms import Sides


def input_label(name: str) -> Words:
    """One of the GDI's own inputs in the reader's language, or else the user's name for an indicator."""
    return Message(f"gdi_input.{name}") if name in INPUTS else name.replace("_", " ")


def side_of_input(name: str, side: str, sides: Sides) -> Message:
    return Message("figure.of_input", side=sides.label(side), input=input_label(name))
