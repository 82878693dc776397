"""A sheet of paper that is filled from the top down, in either direction of writing."""

import io
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, ScaledTranslation

from subnat_gdi.messages import Language, Words
from subnat_gdi.report.figures.fonts import families_for, fonts_to_install

INK, MUTED, RULE = "#1d2330", "#596070", "#7d828a"
POINTS_PER_INCH, _SCREEN_DOTS_PER_INCH = 72, 120
_SAVING: Any = {"svg.fonttype": "none", "svg.hashsalt": "subnat-gdi", "pdf.fonttype": 42}
_RIGHT_TO_LEFT, _END_OF_DIRECTION = "\u202b", "\u202c"
_UNDRAWABLE = re.compile(r"[\x00-\x1f\x7f]")
_MISSING_GLYPH = "Glyph .* missing from font"


class PrintFigure(Figure):
    """A figure whose text stays text, however it is saved."""

    def savefig(self, fname: Any, **options: Any) -> None:
        with mpl.rc_context(_SAVING):
            super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        """A notebook shows this. It knows a plain Figure only once pyplot has drawn something."""
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=_SCREEN_DOTS_PER_INCH)
        return image.getvalue()


@dataclass(frozen=True)
class TextStyle:
    size: float
    colour: str = INK
    weight: str = "normal"

    @property
    def line_height(self) -> float:
        """In inches, with room for scripts that stack their marks."""
        return 1.42 * self.size / POINTS_PER_INCH

    def options(self, text: str) -> dict[str, Any]:
        """Matplotlib's arguments for this text. A name such as $x^2$ is not mathematics."""
        font = {"size": self.size, "weight": self.weight, "family": families_for(text)}
        return {**font, "color": self.colour, "parse_math": False}


def text_width(text: str, style: TextStyle) -> float:
    """In inches."""
    return _width_in_ems(text, style.weight) * style.size / POINTS_PER_INCH


@lru_cache(maxsize=4096)
def _width_in_ems(text: str, weight: str) -> float:
    # Matplotlib searches all the installed fonts again for each new size, so one size serves for all.
    font = FontProperties(family=families_for(text), size=1, weight=weight)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _MISSING_GLYPH)
        return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def drawable(text: str) -> str:
    return _UNDRAWABLE.sub(" ", text)


def directed(line: str, language: Language) -> str:
    """A line that reads in the language's direction, even if it opens with a Latin name."""
    return f"{_RIGHT_TO_LEFT}{line}{_END_OF_DIRECTION}" if language.direction == "rtl" else line


def wrap(text: str, style: TextStyle, width: float) -> list[str]:
    """Lines no wider than `width`. Text with no spaces, as in Chinese, breaks between its letters."""
    if text_width(drawable(text), style) <= width:
        return [drawable(text)] if text else []
    lines, line = [], ""
    for word in filter(None, drawable(text).split(" ")):
        pieces = list(word) if text_width(word, style) > width else [word]
        for number, piece in enumerate(pieces):
            longer = f"{line} {piece}" if line and not number else line + piece
            if line and text_width(longer, style) > width:
                lines.append(line)
                longer = piece
            line = longer
    return [*lines, line] if line else lines


def even_width(text: str, style: TextStyle, width: float) -> float:
    """A narrower width that takes no more lines, so that no word is left alone on the last."""
    lines = len(wrap(text, style, width))
    while lines > 1 and len(wrap(text, style, 0.95 * width)) == lines:
        width *= 0.95
    return width


class Paper:
    """Positions are in inches: `top` down from the top edge, `start` in from the edge where lines begin."""

    def __init__(self, width: float, language: Language) -> None:
        self.width, self.language = width, language
        self.is_mirrored = language.direction == "rtl"
        self.figure = PrintFigure((width, 1), facecolor="white")
        whole_figure: Any = self.figure.transFigure
        top_left = ScaledTranslation(0, 1, whole_figure)
        self._inches = Affine2D().scale(1, -1) + self.figure.dpi_scale_trans + top_left
        self._boxes: dict[Axes, tuple[float, float, float, float]] = {}

    def left(self, start: float, width: float = 0) -> float:
        """The distance from the left edge of something this wide."""
        return self.width - start - width if self.is_mirrored else start

    def put(self, line: str, left: float, top: float, style: TextStyle, align: str) -> None:
        """One line, at a distance from the left edge whatever the direction."""
        baseline = top + 0.74 * style.line_height
        self.figure.text(left, baseline, line, transform=self._inches, ha=align, **style.options(line))

    def write(self, words: Words, start: float, top: float, width: float, style: TextStyle) -> float:
        """A paragraph. Returns where it ends."""
        align = "right" if self.is_mirrored else "left"
        for line in wrap(self.language.say(words), style, width):
            self.put(directed(line, self.language), self.left(start), top, style, align)
            top += style.line_height
        return top

    def swatch(self, left: float, top: float, width: float, height: float, **look: Any) -> None:
        look = {"edgecolor": RULE, "linewidth": 0.3, **look}
        self.figure.add_artist(Rectangle((left, top), width, height, transform=self._inches, **look))

    def axes(self, start: float, top: float, width: float, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        self._boxes[axes] = self.left(start, width), top, width, height
        return axes

    def finish(self, height: float) -> Figure:
        """Cut the paper to this height."""
        self.figure.set_size_inches(self.width, height)
        for axes, (left, top, width, own_height) in self._boxes.items():
            bottom = 1 - (top + own_height) / height
            axes.set_position((left / self.width, bottom, width / self.width, own_height / height))
        return self.figure


def save(figure: Figure, target: Any, kind: str) -> list[str]:
    """Write a figure as "png", "svg" or "pdf". Returns the fonts that it needs and could not find."""
    undated = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}[kind]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", _MISSING_GLYPH)
        figure.savefig(target, format=kind, dpi=250, metadata=undated)
    return fonts_to_install("".join(text.get_text() for text in figure.findobj(Text)))
