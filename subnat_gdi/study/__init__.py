"""What to analyse: the validated settings, whether they come from flags, Python or a study file."""

from subnat_gdi.study.boundaries import Boundaries
from subnat_gdi.study.fields import Caseless, Kind, Settings, Source, Texts
from subnat_gdi.study.indicators import (
    Component,
    Development,
    Dimensions,
    Estimate,
    IndicatorSettings,
    ModelErrors,
    Thresholds,
)
from subnat_gdi.study.model import FORMAT_VERSION, Study
from subnat_gdi.study.output import Output
from subnat_gdi.study.plan import Budget, Change, Shortlist
from subnat_gdi.study.tables import Extract, Table

__all__ = [
    "FORMAT_VERSION",
    "Boundaries",
    "Budget",
    "Caseless",
    "Change",
    "Component",
    "Development",
    "Dimensions",
    "Estimate",
    "Extract",
    "IndicatorSettings",
    "Kind",
    "ModelErrors",
    "Output",
    "Settings",
    "Shortlist",
    "Source",
    "Study",
    "Table",
    "Texts",
    "Thresholds",
]
