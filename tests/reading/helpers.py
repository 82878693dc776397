"""What the reader's tests share."""

import pytest

from subnat_gdi import InputError
from subnat_gdi.reading.observing import read_file
from subnat_gdi.sources.source import Source
from subnat_gdi.study_file import build_study


def readings_of(source, **options):
    """`source` is a path, a frame, or the text of a CSV file."""
    study = build_study(Source("table.csv", source.encode()) if isinstance(source, str) else source, options)
    return read_file(study.table[0], study)


def reading_of(source, **options):
    (reading,) = readings_of(source, **options)
    return reading


def warned(results):
    """The codes of the warnings of an analysis."""
    return [warning.code for warning in results._outcome.notes.warnings]


def refused(analysis, *arguments, **options):
    """The code of the error that an analysis stops with."""
    with pytest.raises(InputError) as error:
        analysis(*arguments, **options)
    return error.value.messages[0].code
