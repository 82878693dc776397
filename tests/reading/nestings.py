"""Invented districts within regions, laid out by drawing each of a publisher's habits by itself."""

import csv
import io
import random
from itertools import product

SYLLABLES = ("bra", "dor", "fen", "gul", "kir", "lom", "mez", "nup", "pos", "tav", "vri", "zel")
HABITS = {
    "regions": ("none", "column", "column once", "lines", "sums above", "sums below", "totals in column"),
    "set_apart": ("", "capitals", "indent"),
    "codes": ("", "", "column", "in cell"),
    "nation": ("", "first", "last"),
    "figures": ("counts", "rates and populations", "rates"),
    "sexes": ("across", "across", "down"),
    "years": ("", "down", "across"),
    "both_sexes": (False, True),
    "remainder": (False, False, True),
    "namesakes": (False, False, True),
    "comma": (False, True),
    "notes": (False, True),
    "extra": ("", "", "serial number", "contact", "area"),
    "gaps": (False, True),
}


class Nesting:
    def __init__(self, seed):
        draw = random.Random(seed)
        self.seed, self.habits = seed, {name: draw.choice(options) for name, options in HABITS.items()}
        self.__dict__.update(self.habits)
        names = ["".join(pair).title() for pair in draw.sample(list(product(SYLLABLES, repeat=2)), 24)]
        self.tree = {names.pop(): [names.pop() for _ in range(draw.randint(3, 5))] for _ in range(3)}
        if self.namesakes and self.regions != "none":
            first, second, third = self.tree.values()
            second[1], third[0] = first[-1], list(self.tree)[-1]
        self.periods = ["2016", "2021"] if self.years else [""]
        places = [(region, name) for region, own in self.tree.items() for name in own]
        self.gap = draw.choice(places)
        places += [("", "Not stated")] * self.remainder
        # For each sex, some people and those of them who can read.
        self.people = {
            (place, year, sex): (size := draw.randint(2000, 90000), round(size * draw.uniform(0.4, 0.9)))
            for place, year, sex in product(places, self.periods, ("Female", "Male"))
        }

    def __repr__(self):
        return f"Nesting({self.seed}: { {name: own for name, own in self.habits.items() if own} })"

    @property
    def is_plain(self):
        """Whether anything in the file shows which rows are regions."""
        is_marked = self.set_apart or self.codes or self.figures != "rates"
        return bool(is_marked) or self.regions != "sums above"

    def figures_of(self, region, name, year, sex):
        own = [
            people
            for (place, its_year, its_sex), people in self.people.items()
            if region in (None, place[0]) and name in (None, place[1]) and its_year == year
            if sex in ("Total", its_sex)
        ]
        size, readers = map(sum, zip(*own, strict=True))
        rate = {"Literacy rate": round(100 * readers / size, 1)}
        return {"counts": {"Pupils": readers}, "rates": rate}.get(self.figures, rate | {"Population": size})

    @property
    def districts(self):
        """Each district's region, name and year, and its figure for women."""
        return {
            (
                region * (self.regions != "none"),
                name,
                year,
                *self.figures_of(region, name, year, "Female").values(),
            )[:4]
            for region, own in self.tree.items()
            for name, year in product(own, self.periods)
        }

    def _lines(self):
        """Each line's code, region, label, and the region and district that its figures are of."""
        lines, in_one_column = [], self.regions in ("lines", "sums above", "sums below")
        indent = "   " * (in_one_column and self.set_apart == "indent")
        for number, (region, own) in enumerate(self.tree.items(), 1):
            members = [(f"{number}{n:02}", region, indent + x, (region, x)) for n, x in enumerate(own, 1)]
            if self.regions == "column once":
                members[1:] = [(code, "", label, of) for code, _, label, of in members[1:]]
            shown = region.upper() if self.set_apart == "capitals" else region
            before = {
                "lines": (f"{number}00", "", shown, None),
                "sums above": (f"{number}00", "", shown, (region, None)),
            }
            after = {
                "sums below": ("", "", f"{shown} total", (region, None)),
                "totals in column": (f"{number}00", region, "Total", (region, None)),
            }
            lines += filter(None, [before.get(self.regions), *members, after.get(self.regions)])
        lines += [("999", "Not stated", "Not stated", ("", "Not stated"))] * self.remainder
        nation = [("000", "Total", "Total", (None, None))]
        return nation * (self.nation == "first") + lines + nation * (self.nation == "last")

    def text(self):
        sexes = ["Total"] * self.both_sexes + ["Male", "Female"]
        years_down, years_across = (self.periods if self.years == way else [""] for way in ("down", "across"))
        sexes_down, sexes_across = (sexes if self.sexes == way else [""] for way in ("down", "across"))
        rows = []
        for year, (code, region, label, of), sex in product(years_down, self._lines(), sexes_down):
            row = {"No.": len(rows) + 1} if self.extra == "serial number" else {}
            row |= {"Year": year} if year else {}
            row |= (
                {"Region": region * (self.regions != "column once" or sex == sexes_down[0])}
                if "column" in self.regions
                else {}
            )
            row |= {"Code": code} if self.codes == "column" else {}
            row["District"] = f"{code} {label.strip()}".strip() if self.codes == "in cell" else label
            if of and self.extra in ("contact", "area"):
                own = random.Random(str(of)).randint(100, 9999)
                row |= {"Area (km2)": own} if self.extra == "area" else {"Contact": f"Clerk {own}"}
            row |= {"Sex": sex} if sex and of else {}
            for its_year, its_sex in product(years_across, sexes_across) if of else ():
                for name, figure in self.figures_of(*of, year or its_year, sex or its_sex).items():
                    shown = f"{figure:,}".translate(str.maketrans(",.", ".,")) if self.comma else figure
                    shown = ".." if self.gaps and of == self.gap and (sex or its_sex) == "Male" else shown
                    row[" ".join(filter(None, [name, its_sex, its_year]))] = shown
            rows += [row] if of or sex == sexes_down[0] else []
        text = io.StringIO()
        writer = csv.DictWriter(text, max(rows, key=len), delimiter=";" if self.comma else ",")
        writer.writeheader()
        writer.writerows(rows)
        return (
            f"Table 2. Schooling\n\n{text.getvalue()}\nSource: invented for a test."
            if self.notes
            else text.getvalue()
        )


def districts_read(reading):
    """What `Nesting.districts` should equal."""
    observations = reading.placed.observations
    keys, last = observations.keys, len(observations.levels) - 1
    (name,) = {name for name, _ in observations.figures} - {"population"}
    found = set()
    for entry, figure in observations.figures[name, "female"]["value"].items():
        own = keys.iloc[entry]
        if own[last]:
            regions = keys["name"][(keys[0] == own[0]) & (keys[last] == "") & (keys["name"] != "")]
            region = next(iter(regions), own[0]) if last else ""
            found.add((region.title().removesuffix(" Total"), own["name"] or own[last], own["year"], figure))
    return found
