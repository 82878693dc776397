"""The spellings of the two sides, in column names and as a column's values."""

from collections.abc import Iterable
from dataclasses import dataclass

from subnat_gdi.errors import InputError, quoted
from subnat_gdi.text.names import slug, words

_FEMALE = """female females fem woman women womens girl girls femme femmes feminin feminine fille filles
    mujer mujeres femenino femenina nina ninas mulher mulheres feminino feminina menina meninas
    rapariga raparigas"""
_MALE = """male males masc man men mens boy boys homme hommes masculin masculine garcon garcons hombre
    hombres masculino masculina nino ninos varon varones homem homens menino meninos rapaz rapazes"""
_WORDS = dict.fromkeys(_FEMALE.split(), "female") | dict.fromkeys(_MALE.split(), "male")
# "M" is absent: it is male beside F or W, and mujer or mulher beside H or V.
_LETTERS = {"f": "female", "w": "female", "g": "female", "h": "male", "v": "male", "b": "male"}
_LETTER_PAIRS = [set(pair) for pair in ("fm", "wm", "fh", "mh", "mv", "gb", "gf")]
SEX_WORDS = frozenset({*_WORDS, *_LETTERS, "m"})
SEX_COLUMNS = ("sex", "gender", "sexe", "sexo", "genre", "genero", "sex_label")
TOTAL_WORDS = frozenset(
    """total totals tot t p all both both_sexes persons person people ensemble les_deux_sexes ambos
    ambos_sexos ambos_os_sexos todos overall mf btsx""".split()  # noqa: SIM905
)
FURTHER_CATEGORIES = frozenset(
    {
        "other",
        "others",
        "transgender",
        "trans",
        "nonbinary",
        "binary",
        "intersex",
        "diverse",
        "third",
        "unknown",
    }
)


@dataclass(frozen=True)
class Vocabulary:
    """The labels of the two sides: those given or, with none, the usual words for the sexes."""

    female: tuple[str, ...] = ()
    male: tuple[str, ...] = ()

    @property
    def labels(self) -> frozenset[str]:
        return frozenset(map(slug, self.female + self.male)) or SEX_WORDS

    def label_of(self, cell: str) -> str:
        """A cell of a column of sexes as a label, without the column's own name.

        >>> [Vocabulary().label_of(cell) for cell in ("Sex: Female", "SEX_M", "Total - Gender", "Both sexes")]
        ['female', 'm', 'total', 'both_sexes']
        """
        rest = "_".join(word for word in words(cell) if word not in SEX_COLUMNS)
        return rest if rest and slug(cell) not in self.labels else slug(cell)

    def assign(self, found: Iterable[str], where: str) -> dict[str, str]:
        """The side of each label among those found together; labels are slugs."""
        labels = set(found) & self.labels
        if self.female:
            return {label: "female" if label in map(slug, self.female) else "male" for label in labels}
        sides = {label: _WORDS[label] for label in labels if label in _WORDS}
        letters = labels - set(sides)
        if not sides and letters not in _LETTER_PAIRS and not any(pair < letters for pair in _LETTER_PAIRS):
            return {}
        if letters == {"g", "f"}:
            # Garçons and filles: in English both letters would be female.
            return sides | {"g": "male", "f": "female"}
        sides |= {letter: _LETTERS[letter] for letter in letters - {"m"}}
        if "m" in letters:
            partners = {sides[letter] for letter in letters - {"m"}} or _meaning_beside_m(set(sides))
            if len(partners) != 1:
                raise InputError(
                    f'{where}: "M" could mean male or mujer beside {quoted(sorted(labels - {"m"}))}. '
                    'Say which is which in a study, such as female = "M" and male = "H".'
                )
            sides["m"] = "male" if partners == {"female"} else "female"
        return sides


def _meaning_beside_m(found: set[str]) -> set[str]:
    """The side that M is not. Beside both English words it can only be short for male."""
    return {"female"} if found & {"female", "females", "women", "woman"} else {_WORDS[word] for word in found}
