"""The content of run.json: what a run read, how it read it, and what it said."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from subnat_gdi.export.fingerprints import streams_of
from subnat_gdi.outcome import Outcome
from subnat_gdi.version import __version__

RESULTS_FORMAT_VERSION = 1


def run_record(outcome: Outcome, inputs: dict[Path, str]) -> dict[str, Any]:
    notes, say = outcome.notes, outcome.language.say
    provenance = outcome.join.provenance if outcome.join else None
    return {
        "program": "subnat-gdi",
        "format_version": RESULTS_FORMAT_VERSION,
        "version": __version__,
        "inputs": [{"path": path.name, "sha256": digest} for path, digest in inputs.items()]
        + [{"name": stream.label, "sha256": stream.sha256} for stream in streams_of(outcome.study)],
        "settings": outcome.study.model_dump(mode="json"),
        "warnings": list(map(say, notes.warnings)),
        "assumptions": list(map(say, notes.assumptions)),
        "remarks": list(map(say, notes.remarks)),
        "layouts": [layout.as_dict() for layout in outcome.panel.layouts if layout],
        "boundaries": asdict(provenance) if provenance else None,
    }
