"""What is said, as data. The words themselves are in catalogues/, one file a language."""

from subnat_gdi.messages.language import ENGLISH, Language
from subnat_gdi.messages.message import Location, Message, Remedy, Words
from subnat_gdi.messages.notes import Notes

__all__ = ["ENGLISH", "Language", "Location", "Message", "Notes", "Remedy", "Words"]
