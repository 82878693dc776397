"""How a text file's bytes were turned into cells."""

from collections.abc import Iterator

from subnat_gdi.errors import InputError
from subnat_gdi.messages import Location, Message, Notes, Remedy
from subnat_gdi.places import gazetteer
from subnat_gdi.reading.decision import Decision, doubtful, likely, proved, undecided
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.sources.encodings import Decoding, decode
from subnat_gdi.text.vocabulary import find_terms

_MOST_OFFERED = 2


def propose_encoding(view: TableView) -> Iterator[Decision]:
    grid = view.steps.grids[0]
    if grid.decoding:
        yield _encoding(grid.decoding, view.at(), "table")
    if grid.separator and view.is_open("separator"):
        yield proved(None, separator=grid.separator)


def encoding_of(data: bytes, label: str, notes: Notes, section: str = "table") -> str:
    """The encoding of a file that has no recipe, decided as a table's is. Raises the question if it is open.

    `section` is that of the study in which the user can state it.
    """
    text = decode(data, label)
    if text.decoding:
        # Shapefiles and Stata files are taken to be in cp1252 if they say nothing, so another is in dispute.
        decoding = text.decoding._replace(is_disputed=text.encoding != "cp1252")
        decision = _encoding(decoding, Location(label), section)
        assert decision.evidence
        if decision.standing == "open":
            raise InputError(decision.evidence)
        (notes.warn if decision.warns else notes.remark)(decision.evidence)
    return text.encoding


def _encoding(decoding: Decoding, at: Location, section: str) -> Decision:
    """An encoding that is not Unicode is shown with its words. It is asked about if:

    1. another spells more of them as known words or places;
    2. the file and the detector disagree. A declaration that only garbles known words is not offered.
    """
    spellings = decoding.telling_apart()
    taken, *others = spellings
    known = {name: _known_words(words) for name, words in spellings.items()}
    rivals = [name for name in others if known[name] == max(known.values())]

    def ways(names: list[str]) -> list[Remedy]:
        labels = [Message("reading.encoding", encoding=name, words=spellings[name]) for name in names]
        return [
            Remedy(label, {(section, "encoding"): name}) for label, name in zip(labels, names, strict=True)
        ]

    is_beaten = known[taken] < max(known.values())
    if rivals and (is_beaten or decoding.is_disputed):
        offered = [*([] if is_beaten and decoding.is_disputed else [taken]), *rivals[:_MOST_OFFERED]]
        return undecided(Message("reading.which_encoding", at=at, remedies=ways(offered)))
    values = {"encoding": taken, "words": spellings[taken]}
    evidence = Message("source.encoding_shown", at=at, remedies=ways(rivals[:_MOST_OFFERED]), **values)
    return (doubtful if rivals else likely)(evidence, encoding=taken)


def _known_words(words: tuple[str, ...]) -> int:
    return sum(
        bool(places or find_terms(word)) for word, places in zip(words, gazetteer.look_up(words), strict=True)
    )
