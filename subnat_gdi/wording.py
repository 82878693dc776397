"""How the two sides, the levels and numbers are put into words."""

from dataclasses import dataclass
from math import isnan

from subnat_gdi.names import slug, words

INVENTED = "Invented data: these places and figures are not real."
INDEX_LABELS = {
    "gdi": "Gender Development Index",
    "hdi": "Human Development Index",
    "gii": "Gender Inequality Index",
    "gdi_1995": "Gender-related Development Index (1995)",
    "gem": "Gender Empowerment Measure",
}
_PLURALS = {"county": "counties", "country": "countries", "municipality": "municipalities"} | {
    noun: noun + "s"
    for noun in (
        *("state", "district", "region", "province", "prefecture", "department", "commune", "ward"),
        *("block", "village", "division", "governorate", "tract", "zone", "subdistrict", "town"),
    )
}


@dataclass(frozen=True)
class Sides:
    """The two sides compared. In code they are always "female" (on top of the ratio) and "male"."""

    female: str = "female"
    male: str = "male"

    @property
    def are_sexes(self) -> bool:
        return self == Sides()

    def name(self, side: str) -> str:
        return self.female if side == "female" else self.male

    def key(self, side: str) -> str:
        """The side as it appears in result columns."""
        return slug(self.name(side))

    def people(self, side: str) -> str:
        if self.are_sexes:
            return "women and girls" if side == "female" else "men and boys"
        return f"the {self.name(side)} group"

    @property
    def ratio(self) -> str:
        return f"{self.female}-to-{self.male} ratio"

    def index_label(self, index: str) -> str:
        if self.are_sexes or index == "hdi":
            return INDEX_LABELS[index]
        return {
            "gdi": f"Ratio of {self.female} to {self.male} HDI",
            "gdi_1995": f"Development index (1995), discounted for the {self.female}–{self.male} gap",
            "gem": f"Empowerment measure, {self.female} and {self.male}",
        }[index]


def plural_noun(*column_names: str) -> str:
    """What to call the places of a level, judging by its columns.

    >>> plural_noun("code", "District_Name"), plural_noun("id")
    ('districts', 'areas')
    """
    return next((_PLURALS[w] for name in column_names for w in words(name) if w in _PLURALS), "areas")


def counted(count: float, plural: str) -> str:
    """
    >>> counted(1, "counties"), counted(1200, "districts")
    ('1 county', '1,200 districts')
    """
    singular = plural[:-3] + "y" if plural.endswith("ies") else plural.removesuffix("s")
    return f"{count:,.0f} {singular if count == 1 else plural}"


def ratio_text(ratio: float) -> str:
    return "–" if isnan(ratio) else f"{ratio:.3f}"


def band_text(band: tuple[float, float]) -> str:
    return f"{band[0]:g}–{band[1]:g}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
