"""Finds the nation and the parents in a column that lists them among the units.

What a row is called is the first witness. Codes, indentation, capitals and sums are the second.
"""

from subnat_gdi.layouts.nesting.detection import Nesting, detect_nesting
from subnat_gdi.layouts.nesting.place_list import PlaceList

__all__ = ["Nesting", "PlaceList", "detect_nesting"]
