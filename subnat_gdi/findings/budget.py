"""The budget's caveat, in English."""

from subnat_gdi.messages import Message

CAVEAT = str(Message("budget.caveat"))
