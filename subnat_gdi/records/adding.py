"""The steps that need the engine: from scans of the records to the table that may be published."""

import narwhals as nw
import pandas as pd

from subnat_gdi.messages import Notes
from subnat_gdi.records import aggregation, checks, table, withholding
from subnat_gdi.records.disclosure import group_subsets
from subnat_gdi.records.engines import DuckDB, Scan, Spark
from subnat_gdi.records.odd_codes import ask_about_odd_codes
from subnat_gdi.records.people import People, stacked
from subnat_gdi.records.request import Field, Request
from subnat_gdi.records.spellings import in_a_place, with_one_spelling


def add_up(
    engine: DuckDB | Spark,
    scans: list[Scan],
    fields: list[Field],
    request: Request,
    shared_labels: dict[Field, set[str]],
    notes: Notes,
) -> pd.DataFrame:
    people = People(stacked([nw.from_native(engine.scan(scan)) for scan in scans]), fields, request)
    stored = {column: people.name(column) for _, column in request.key_roles}
    condensed = engine.keep(aggregation.condensed(people, list(stored.values())).to_native())
    clusters = with_one_spelling(People(nw.from_native(condensed), fields, request), notes)
    sexes = checks.sex_answers(clusters, notes)
    sums = aggregation.sums(clusters, list(stored.values()), *sexes)
    checks.check_tests(people, notes)
    checks.refuse_bad_records(sums, request)
    checks.check_weights(sums, request, notes)
    ask_about_odd_codes(people)
    keys = table.named_keys(sums[list(stored.values())], request, shared_labels, notes)
    designed = aggregation.clusters_in_strata(clusters) if request.cluster else None
    strata = table.stratum_sizes(sums, designed, notes)
    found = table.estimates_table(sums, keys, strata, request, notes)

    def totals_over(summed: list[str]) -> pd.DataFrame:
        """A cluster may lie in several places, so a total's errors need sums of its own."""
        columns = [column for column in stored if column not in summed]
        by = [stored[column] for column in columns]
        wider = aggregation.sums(in_a_place(clusters), by, *sexes)
        named = pd.DataFrame({"": withholding.TOTAL}, wider.index)
        if by:
            first_rows = sums[by].drop_duplicates().reset_index(names="row")
            named = keys.loc[wider[by].merge(first_rows, how="left")["row"], columns]
        totals = table.estimates_table(wider, named.set_axis(wider.index), strata, request, Notes())
        return totals.drop(columns="", errors="ignore")

    if withholding.has_small_cells(found, request):
        places, groups = request.columns_of("parent", "unit"), request.columns_of("group")
        sums_over = [
            [*places[level:], *some]
            for level in reversed(range(len(places) + 1))
            for some in group_subsets(groups)
        ]
        above = [totals_over(summed) for summed in sums_over if summed]
        found = withholding.with_cells_withheld([found, *above], request, notes)
    table.warn_of_single_clusters(found, request, notes)
    return found
