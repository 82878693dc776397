"""All that a file says about one indicator."""

import re
from dataclasses import dataclass

# The name of an indicator whose heading has no words of its own.
UNNAMED = "value"
# A heading such as T_FREQ5A6, which a list elsewhere in the file may spell out.
CODE = re.compile(r"[A-Z][A-Z\d_.]+")


def is_abbreviated(heading: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}\.(?: |$)", heading))


@dataclass(frozen=True)
class Wording:
    """
    heading      its name in the file, without the words for sex; UNNAMED if there is none
    also_called  its other names there, such as a code or another language's. A study may use any of them
    unit         the unit of measure, where the file gives one apart from the heading
    titles       the lines that introduce its table, the likeliest title first, each language on its own
    file_name    which may suggest a concept, and never decides it
    ages         the one age group, such as "15-64 years", that a column gives for every row
    """

    heading: str
    also_called: tuple[str, ...] = ()
    unit: str = ""
    titles: tuple[str, ...] = ()
    file_name: str = ""
    ages: str = ""
