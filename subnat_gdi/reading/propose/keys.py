"""The roles of the other columns of labels: time, groups, indicators, flags and units of measure."""

from collections.abc import Iterator

from subnat_gdi.concepts.wording import UNNAMED
from subnat_gdi.messages import Message
from subnat_gdi.reading.cells.fields import precision_field
from subnat_gdi.reading.cells.labels import is_total, names_a_sex, says
from subnat_gdi.reading.cells.period_order import is_order_open
from subnat_gdi.reading.cells.periods import is_period
from subnat_gdi.reading.decision import Decision, doubtful, likely, undecided
from subnat_gdi.reading.observations import FIELDS
from subnat_gdi.reading.propose.dimensions import KeyColumn
from subnat_gdi.reading.propose.label_columns import MULTIPLIER
from subnat_gdi.reading.propose.place_evidence import NAMED, NONE, names_kinds_of_place
from subnat_gdi.reading.propose.places import free_dimensions
from subnat_gdi.reading.propose.profile import Profile
from subnat_gdi.reading.propose.view import TableView
from subnat_gdi.reading.read.numbers import power_of_ten
from subnat_gdi.reading.recipe import SHEET, remedy
from subnat_gdi.text.names import slug
from subnat_gdi.text.vocabulary import means, mentions, without

# SDMX-CSV names the whole dataset in one of the last three.
_INDICATOR_COLUMNS = ("indicator", "indicator_name", "indicator_label", "series_name")
_DATASET_COLUMNS = ("structure_name", "structure_id", "dataflow")
_MOST_INDICATORS, _MOST_FIELDS = 80, 8


def _taking(view: TableView, key: str, columns: list[str]) -> Decision:
    value = columns if isinstance(getattr(view.recipe, key), list) else columns[0]
    return likely(Message(f"layout.key.{key}", at=view.at(), columns=columns), **{key: value})


def _unassigned(view: TableView) -> list[str]:
    taken = set(map(view.sheet.find, [*view.recipe.key_columns, *view.recipe.ignore]))
    return [name for name in view.profile.stubs if name not in taken]


def propose_time(view: TableView) -> Iterator[Decision]:
    recipe, profile = view.recipe, view.profile
    free = [name for name in _unassigned(view) if not profile.is_mostly_blank(name)]
    year = view.sheet.find(recipe.year)
    if view.is_open("year") and not recipe.in_year and not recipe.years_across:
        dated = [
            x for x in free if slug(x) == "year" or (profile.holds_periods(x) and _is_time_axis(profile, x))
        ]
        if dated:
            year = max(dated, key=lambda name: (profile.combinations(name), mentions(name, "year", "period")))
            yield _taking(view, "year", [year])
    parts = (x for x in free if year and not profile.determines(year, x) and profile.holds_parts_of_years(x))
    if view.is_open("period") and (part := next(parts, None)):
        yield _taking(view, "period", [part])


def propose_date_order(view: TableView) -> Iterator[Decision]:
    """Dates such as 01/02/2020 are asked about if their order depends on how they are read."""
    if view.recipe.dates or not (view.recipe.year or view.recipe.years_across):
        return
    if is_order_open(dates := view.listing.listed.keys["year"].unique().tolist()):
        ways = [remedy(Message(f"period.{way}"), dates=way) for way in ("day_first", "month_first")]
        yield undecided(
            Message("period.day_or_month", at=view.at(), dates=filter(None, dates), remedies=ways)
        )


def _is_time_axis(profile: Profile, name: str) -> bool:
    """Codes that look like years, and dates of fieldwork, differ from row to row and repeat no label."""
    if mentions(name, "code", "place") and not mentions(name, "year", "period"):
        return False
    return says(name, "year") or profile.combinations(name) <= max(1, profile.size / 2)


def propose_other_keys(view: TableView) -> Iterator[Decision]:
    """The fewest further columns that tell the rows apart, and any that names the one indicator."""
    recipe, profile = view.recipe, view.profile
    keys = [name for name in map(view.sheet.find, recipe.key_columns) if name]
    free = [one for one in free_dimensions(view) if set(keys).isdisjoint(one.names)]
    may_name = not recipe.columns or not set(recipe.columns).isdisjoint({UNNAMED, *FIELDS, "female", "male"})
    found: dict[str, list[str]] = {"parents": [], "groups": [], "indicator": []}
    for one in _needed(profile, keys, free):
        if key := _role(view, one, may_name=may_name):
            found[key].append(one.label)
    found["indicator"].sort(key=lambda name: _holds_limits(profile, name))
    found["indicator"] = [_whole_names(profile, name) for name in found["indicator"]]
    named = [one.label for one in free if one.size == 1 and _names_indicator(profile, one.label)]
    is_named = not view.is_open("indicator") or any(_says_what(profile, name) for name in found["indicator"])
    if named and may_name and not is_named:
        found["indicator"].insert(0, max(named, key=lambda name: len(profile.labels(name)[0])))
    for key, columns in found.items():
        if columns and (getattr(recipe, key) or view.is_open(key)):
            columns = [*getattr(recipe, key), *columns]
            if key == "parents":
                columns.sort(key=lambda name: profile.combinations(view.sheet.column(name)))
            yield _taking(view, key, columns)
    for name in (name for name in found["groups"] if not _is_plainly_groups(profile, name)):
        yield doubtful(Message("layout.groups_pooled", at=view.at(name)))


def _needed(profile: Profile, keys: list[str], dimensions: list[KeyColumn]) -> list[KeyColumn]:
    def told_apart(extra: list[KeyColumn]) -> int:
        return profile.told_apart(*keys, *(one.label for one in extra))

    chosen: list[KeyColumn] = []
    count = told_apart([])
    if count == profile.size:
        return []
    # A column of remarks may tell rows apart by chance, so those that show what they hold come first.
    for one in sorted(dimensions, key=lambda one: (not _shows_its_role(profile, one), one.size)):
        if count < profile.size and (more := told_apart([*chosen, one])) > count:
            chosen, count = [*chosen, one], more
    for one in chosen[::-1]:
        if told_apart(rest := [other for other in chosen if other is not one]) == count:
            chosen = rest
    return [one for one in dimensions if one in chosen]


def _shows_its_role(profile: Profile, one: KeyColumn) -> bool:
    name = one.label
    is_from_above = name not in profile.sheet.headings
    is_plain = _names_indicator(profile, name) or profile.holds_ages(name) or profile.holds_residence(name)
    return is_plain or is_from_above or one.evidence >= NAMED or profile.share(name, is_total) > 0


def _role(view: TableView, one: KeyColumn, *, may_name: bool) -> str | None:
    """The key that a column belongs in; None if it only tells a few namesakes apart."""
    profile, name = view.profile, one.label
    if unit := view.sheet.find(view.recipe.unit):
        splits_few = profile.determines(unit, name, tolerance=1.3) and not profile.has_blanks(unit)
        is_nested = profile.combinations(unit, name) < 0.9 * one.size * profile.combinations(unit)
        if (
            one.evidence >= NAMED
            and (splits_few or is_nested)
            and not _is_blank_for_most(profile, name, unit)
        ):
            return "parents"
        splits_few &= name != SHEET
        if splits_few and not _is_plainly_groups(profile, name) and not _names_indicator(profile, name):
            is_larger = one.evidence >= NONE and 2 * one.size <= profile.combinations(unit)
            return "parents" if is_larger and not names_kinds_of_place(profile, name) else None
        if splits_few and names_kinds_of_place(profile, name):
            return None
    if may_name and (
        _names_indicator(profile, name) or says(name, "unit_of_measure") or _holds_limits(profile, name)
    ):
        return "indicator"
    is_group = (
        _is_plainly_groups(profile, name) or one.size > _MOST_INDICATORS or _headings_name_indicators(view)
    )
    return "groups" if is_group or not may_name else "indicator"


def _holds_limits(profile: Profile, name: str) -> bool:
    """Whether the column tells each figure from its confidence limits or its error."""
    fields = set(map(precision_field, profile.labels(name)[:_MOST_FIELDS]))
    return None in fields and ({"lower", "upper"} <= fields or not fields.isdisjoint({"se", "moe"}))


def _is_blank_for_most(profile: Profile, name: str, unit: str) -> bool:
    """Whether it has labels only for a few places, or only for the nation, and so holds no parents."""
    is_named = profile.texts(unit) != ""
    return profile.has_blanks(name) and bool((profile.texts(name)[is_named] == "").mean() > 0.5)


def _whole_names(profile: Profile, name: str) -> str:
    """Sheets that are told apart by a few words of their titles give their indicators the whole titles."""
    titles = f"{SHEET} title"
    if name == SHEET and titles in profile.stubs and profile.determines(titles, SHEET):
        sheets = {part.grid.sheet for part in profile.sheet.parts}
        if profile.determines(SHEET, titles) and sheets.isdisjoint(profile.labels(SHEET)):
            return titles
    return name


def _says_what(profile: Profile, name: str) -> bool:
    """Labels such as "Number" and "Rate" only say how a thing is measured."""
    only_how = profile.share(name, lambda label: means(label, "count", "rate", "percent")) == 1
    return _names_indicator(profile, name) and not only_how


def _names_indicator(profile: Profile, name: str) -> bool:
    if slug(name) in _DATASET_COLUMNS:
        return profile.share(name, lambda label: " " in label) == 1
    is_declared = profile.sheet.parts[0].grid.roles.get(name) == "indicator"
    return (
        is_declared or slug(name) in _INDICATOR_COLUMNS or says(without(name, "name", "value"), "indicator")
    )


def _is_plainly_groups(profile: Profile, name: str) -> bool:
    labels = profile.labels(name)
    has_total = len(labels) < profile.combinations(name) or any(map(is_total, labels[:500]))
    return has_total or mentions(name, "people") or profile.holds_ages(name) or profile.holds_residence(name)


def _headings_name_indicators(view: TableView) -> bool:
    """Whether several measures stand side by side, such as deaths and their rate."""
    stems = set(view.table.stems.values())
    if any(says(name, "value") or names_a_sex(name, letters=True) for name in stems):
        return False
    named = [name for name in stems if not is_period(name) and not precision_field(name)]
    return len(named) > 1 and any(mentions(name, "population", "rate", "count") for name in named)


def propose_attributes(view: TableView) -> Iterator[Decision]:
    """The columns that say how each row's figure is flagged, measured and multiplied."""
    recipe, profile, free = view.recipe, view.profile, _unassigned(view)

    def longest(name: str) -> int:
        return max(map(len, profile.labels(name)))

    flags = [name for name in free if says(name, "flag")]
    if flags and view.is_open("flags") and (recipe.sex or recipe.in_sex or recipe.indicator):
        yield _taking(view, "flags", [min(flags, key=longest)])
    roles = view.sheet.parts[0].grid.roles
    units = [
        x for x in profile.stubs if roles.get(x) == "unit" or says(x, "unit_of_measure") or slug(x) == "unit"
    ]
    if (units := [name for name in units if name not in recipe.place_columns]) and view.is_open(
        "measured_in"
    ):
        yield likely(None, measured_in=max(units, key=longest))
    for name in (name for name in free if MULTIPLIER.match(slug(name)) and view.is_open("multiplier")):
        if None not in map(power_of_ten, profile.labels(name)):
            yield likely(Message("reading.multiplier", at=view.at(), column=name), multiplier=name)
            return
