"""Whatever a publisher's habits, each district is read once, in its region, with its own figure."""

import pytest

from reading.helpers import reading_of
from reading.nestings import Nesting, districts_read

# The later seeds draw rare combinations, such as a withheld figure among sums.
SEEDS = [*range(10), 429, 445, 456, 496, 497, 583, 596, 606, 1046]


@pytest.mark.parametrize(
    "nesting", [one for one in map(Nesting, SEEDS) if one.is_plain], ids=lambda x: x.seed
)
def test_the_districts_are_read_with_no_warning_and_again_by_their_recipe(nesting):
    # Nothing shows whether 12.345 pupils are twelve thousand.
    stated = {"decimal": ","} if nesting.comma and nesting.figures == "counts" else {}
    reading = reading_of(nesting.text(), **stated)
    assert not reading.questions and not reading.warnings, nesting
    assert districts_read(reading) == nesting.districts, nesting
    assert districts_read(reading_of(nesting.text(), **reading.recipe.as_keys())) == nesting.districts
