"""Makes one place, year or group of names that differ only in capitals and spaces."""

import operator
from collections import Counter, defaultdict
from functools import reduce

import narwhals as nw

from subnat_gdi.messages import Message, Notes
from subnat_gdi.records.people import People, collect
from subnat_gdi.records.responses import Response
from subnat_gdi.text.names import fold


def with_one_spelling(clusters: People, notes: Notes) -> People:
    """Condensed records, with each name spelt as most of its records spell it."""
    frame, types = clusters.frame, clusters.frame.collect_schema()
    for _, column in clusters.request.key_roles:
        name = clusters.name(column)
        if types[name] != nw.String:
            continue
        counted = collect(clusters.frame.group_by(name).agg(nw.col("rows").sum().cast(nw.Float64))).dropna()
        if usual := _usual_spellings(dict(zip(counted[name], counted["rows"], strict=True))):
            frame = frame.with_columns(nw.col(name).replace_strict(usual, default=nw.col(name)))
        pairs = [
            (Response.unpacked(rare).text, Response.unpacked(common).text) for rare, common in usual.items()
        ]
        if names := sorted({common for rare, common in pairs if rare != common}):
            notes.remark(Message("records.spellings_joined", column=column, names=names))
    return People(frame, clusters.fields, clusters.request)


def _usual_spellings(records: dict[str, float]) -> dict[str, str]:
    """For each rarer spelling, the usual one. Labels with different codes are different places.

    >>> _usual_spellings({"Birch": 76, "birch": 4, "Alder": 80})
    {'birch': 'Birch'}
    """
    alike: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for cell in sorted(records):
        answer = Response.unpacked(cell)
        alike[fold(answer.text), answer.code][cell] = int(records[cell])
    return {rare: same.most_common(1)[0][0] for same in alike.values() for rare, _ in same.most_common()[1:]}


def in_a_place(clusters: People) -> People:
    """Without the records that lack a place, which are in no figure and so in no total."""
    placed = [
        clusters.gave_any(column, but=[answer for answer in clusters.answers(column) if answer.is_blank])
        for column in clusters.request.columns_of("parent", "unit")
    ]
    return People(clusters.frame.filter(reduce(operator.and_, placed)), clusters.fields, clusters.request)
