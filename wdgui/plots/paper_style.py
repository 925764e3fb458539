"""The size, fonts and matplotlib settings of a saved figure. Lengths are points."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import matplotlib.style
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from wdgui.plots.description import Plot
from wdgui.plots.labels import broken, elided, one_line

DOTS_AN_INCH = 300
LARGE, SMALL = 8, 7
LONGEST_TEXT = 200  # characters; more would never fit
BUNDLED_FONT, LAST_RESORT = "DejaVu Sans", "Last Resort High-Efficiency"  # both come with matplotlib
SETTINGS: dict[str, Any] = {
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", BUNDLED_FONT],
    "font.size": SMALL,
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "svg.hashsalt": "wdgui",  # the same plot gives the same file
    "axes.labelsize": LARGE,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "xtick.major.size": 3,
    "ytick.major.size": 3,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.labelspacing": 0.3,
    "legend.handlelength": 1.8,
    "legend.handletextpad": 0.4,
    "legend.columnspacing": 1,
}

_drawing = Lock()  # matplotlib has one set of settings for all threads


@contextmanager
def style_for(plot: Plot) -> Iterator[None]:
    """Apply these settings, whatever the user's own are, and restore those afterwards."""
    axes = [axis for axis in (plot.x, plot.y, plot.right) if axis]
    texts = [plot.title, *(series.legend for series in plot.series), *(axis.caption for axis in axes)]
    characters = set("".join([*texts, *(name for axis in axes for name in axis.categories)]))
    with _drawing:
        others = sorted({_family_with(each) for each in characters if each.isprintable()} - {BUNDLED_FONT})
        others.sort(key=LAST_RESORT.__eq__)
        # Only TrueType fonts can be embedded as Type 42, and the other fonts may not be such.
        fonts = {"font.family": ["sans-serif", BUNDLED_FONT, *others], "pdf.fonttype": 3 if others else 42}
        with matplotlib.style.context(SETTINGS | fonts, after_reset=True), _quiet():
            yield


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep remarks on fonts, such as that one has no bold face, off the terminal."""
    loggers = [logging.getLogger(name) for name in ("matplotlib.font_manager", "fontTools")]
    levels = [logger.level for logger in loggers]
    try:
        for logger in loggers:
            logger.setLevel(logging.ERROR)
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@cache
def _family_with(character: str) -> str:
    """Return an installed font family that has a character. The last resort draws a box that names its script."""
    upright = (font for font in fontManager.ttflist if font.style == "normal" and font.name != LAST_RESORT)
    for font in sorted(upright, key=lambda font: (font.name != BUNDLED_FONT, "Sans" not in font.name, font.name)):
        if FT2Font(font.fname, face_index=font.index).get_char_index(ord(character)):
            return font.name
    return LAST_RESORT


def points(millimetres: float) -> float:
    """Return a length that is a whole number of dots."""
    return round(millimetres / 25.4 * DOTS_AN_INCH) * 72 / DOTS_AN_INCH


def width_of(text: str, size: float, weight: str = "normal") -> float:
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size, weight=weight), False)[0]


def fitted(text: str, room: float, size: float, weight: str = "normal") -> str:
    """Return a text on one line, without as much of its middle as it takes to fit the room."""
    shown, length = one_line(text[: LONGEST_TEXT + 1]), LONGEST_TEXT
    while (width := width_of(shown, size, weight)) > room and length > 1:
        length = min(length - 1, int(len(shown) * room / width))
        shown = elided(text, length)
    return shown


def wrapped(text: str, room: float, size: float, weight: str = "normal") -> str:
    """Return a text on two lines if it then fits whole, or else `fitted` on one."""

    def fits(line: str) -> bool:
        return len(line) <= LONGEST_TEXT and width_of(line, size, weight) <= room

    lines = broken(one_line(text), fits)
    return "\n".join(lines) if all(map(fits, lines)) else fitted(text, room, size, weight)
