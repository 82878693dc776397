"""What a run tells its user along the way."""

from collections.abc import Callable
from dataclasses import dataclass, field

from subnat_gdi.messages.message import Words


def _silent(_: Words) -> None:
    """Nobody is listening."""


@dataclass
class Notes:
    """Warnings need a look; remarks record how a file was read; assumptions qualify the method."""

    progress: Callable[[Words], None] = _silent
    on_warning: Callable[[Words], None] = _silent
    warnings: list[Words] = field(default_factory=list)
    remarks: list[Words] = field(default_factory=list)
    assumptions: list[Words] = field(default_factory=list)

    def warn(self, message: Words) -> None:
        if message not in self.warnings:
            self.warnings.append(message)
            self.on_warning(message)

    def remark(self, message: Words) -> None:
        if message not in self.remarks:
            self.remarks.append(message)

    def take_from(self, other: "Notes") -> None:
        """Say all that was said in `other`."""
        for warning in other.warnings:
            self.warn(warning)
        for remark in other.remarks:
            self.remark(remark)
        for assumption in other.assumptions:
            self.assume(assumption)

    def assume(self, message: Words) -> None:
        if message not in self.assumptions:
            self.assumptions.append(message)
