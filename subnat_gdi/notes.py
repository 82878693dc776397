"""What a run tells its user along the way."""

from collections.abc import Callable
from dataclasses import dataclass, field


def _silent(_: str) -> None:
    """Nobody is listening."""


@dataclass
class Notes:
    """Warnings need a look; remarks record how a file was read; assumptions qualify the method."""

    progress: Callable[[str], None] = _silent
    on_warning: Callable[[str], None] = _silent
    warnings: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)
            self.on_warning(text)

    def remark(self, text: str) -> None:
        if text not in self.remarks:
            self.remarks.append(text)

    def assume(self, text: str) -> None:
        if text not in self.assumptions:
            self.assumptions.append(text)
