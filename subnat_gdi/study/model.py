"""A whole study."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    NonNegativeInt,
    model_validator,
)

from subnat_gdi.errors import InputError
from subnat_gdi.indices.development import Goalposts
from subnat_gdi.messages import ENGLISH, Language, Message, Remedy
from subnat_gdi.messages.terms import Sides
from subnat_gdi.study.boundaries import Boundaries
from subnat_gdi.study.fields import Caseless, Index, Settings, Source, Texts, as_list
from subnat_gdi.study.indicators import Development, IndicatorSettings, Thresholds
from subnat_gdi.study.language import LanguageCode, Phrases, phrase_fault
from subnat_gdi.study.methods import Method, method_named
from subnat_gdi.study.output import Output
from subnat_gdi.study.plan import Budget, Change, Shortlist
from subnat_gdi.study.synonyms import in_one_form
from subnat_gdi.study.tables import Table
from subnat_gdi.text.names import indicator_key, slug

FORMAT_VERSION = 1


class Study(Settings):
    version: Annotated[int, Field(ge=1, le=FORMAT_VERSION)]
    title: str | None = None
    country: str | None = None
    sources: Texts = []
    note: str | None = None
    invented: bool = False
    levels: Texts = []
    compare: tuple[str, str] | None = None
    only: Texts = []
    within: str | None = None
    indices: Annotated[list[Annotated[Index, Caseless]], BeforeValidator(as_list)] = []
    clusters: bool = False
    seed: NonNegativeInt = 0
    table: Annotated[list[Table], BeforeValidator(as_list), Field(min_length=1)]
    set_aside: list[Table] = []
    boundaries: Boundaries | None = None
    all_indicators: IndicatorSettings = IndicatorSettings()
    indicator: dict[str, IndicatorSettings] = {}
    thresholds: Thresholds = Thresholds()
    gdi: Development = Development()
    change: Change = Change()
    budget: Budget | None = None
    output: Output = Output()
    language: LanguageCode = ENGLISH.code
    phrases: Phrases = {}
    shortlist: Shortlist | None = None
    average: Texts = []
    aliases: Annotated[
        list[Source], BeforeValidator(lambda files: [] if files is None else as_list(files))
    ] = []

    @model_validator(mode="before")
    @classmethod
    def _without_synonyms(cls, settings: Any) -> Any:
        return in_one_form(settings) if isinstance(settings, dict) else settings

    @model_validator(mode="after")
    def _settings_that_go_together(self) -> Self:
        if self.compare and len({slug(name) for name in self.compare} - {""}) < 2:
            raise InputError(Message("settings.compare_two"))
        if self.compare and "gii" in self.indices:
            raise InputError(Message("settings.gii_for_sexes"))
        if not self.boundaries and (
            self.clusters or self.output.figures or self.output.gis or self.output.embed
        ):
            ways = [Remedy(Message("auto.use"), {"boundaries.path": "auto"})]
            ways.append(Remedy(Message("auto.give_file"), {"boundaries.path": ...}))
            raise InputError(Message("settings.need_boundaries", remedies=ways))
        return self

    @cached_property
    def speech(self) -> Language:
        own = {code: text for code, text in self.phrases.items() if code not in self.retired_phrases}
        return Language(self.language, self.output.phrases | own)

    @cached_property
    def retired_phrases(self) -> list[str]:
        """The codes of the study's phrases that an earlier release used, and this one cannot."""
        return [code for code, text in self.phrases.items() if phrase_fault(code, text)]

    @property
    def sides(self) -> Sides:
        return Sides(*self.compare) if self.compare else Sides()

    @cached_property
    def method(self) -> Method:
        return method_named(self.gdi.method)

    @cached_property
    def indicators_named(self) -> frozenset[str]:
        """The keys of the indicators that any setting names."""
        gdi, settings = self.gdi, [self.all_indicators, *self.indicator.values()]
        names = [*self.indicator, *self.only, *(own.denominator for own in settings)]
        names += [*gdi.stand_in_from_parent, *gdi.lower_is_better, *dict(gdi.estimate or ()).values()]
        names += [key.rpartition(".")[0] for key in self.output.breaks]
        names += self.shortlist.by if self.shortlist else ()
        return frozenset(indicator_key(name) for name in names if name)

    @property
    def goalposts(self) -> Goalposts:
        """The method's, but for any that the study sets itself."""
        chosen = self.method.stated_goalposts | self.gdi.stated_goalposts
        if not self.sides.are_sexes:
            chosen["life_allowance"] = 0
        return Goalposts(**chosen)

    def settings_for(self, name: str) -> IndicatorSettings:
        own = [found for key, found in self.indicator.items() if indicator_key(key) == indicator_key(name)]
        given = {key: value for found in own for key, value in found.model_dump(exclude_unset=True).items()}
        return self.all_indicators.model_copy(update=given)
