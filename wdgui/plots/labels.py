"""Names and numbers as plots write them."""

import re
from collections.abc import Callable, Sequence

from wdgui.words import typeset


def one_line(text: str) -> str:
    """Put a space for each line break or control character, which a label or an SVG file cannot hold."""
    if text.isprintable():
        return text
    return "".join(character if character.isprintable() else " " for character in text)


def elided(name: str, length: int = 18) -> str:
    """Return a name on one line. A long one loses its middle, since its end often tells it from the others."""
    name = " ".join(one_line(name).split())
    return name if len(name) <= length else f"{name[: (length - 1) // 2]}…{name[len(name) - length // 2 :]}"


def broken(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Return a text's lines: one if it fits, or else two, parted before its unit or near its middle."""
    spaces = [] if fits(text) else [place for place, character in enumerate(text) if character == " "]
    before_unit = [place for place in spaces if text.startswith("(", place + 1) and fits(text[:place])]
    if not (breaks := before_unit or spaces):
        return [text]
    place = min(breaks, key=lambda place: abs(2 * place - len(text)))
    return [text[:place], text[place + 1 :]]


def signed(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}".replace("-", "−")


def numeral(value: float, digits: int = 12) -> str:
    """Write, say, -5e-05 as "−5×10⁻⁵"."""
    return typeset(f"{value:.{digits}g}").replace("-", "−")


def numerals(values: Sequence[float], digits: int) -> list[str]:
    """Write the numbers of one axis alike: with exponents if one needs it, or if that shortens millions."""
    plain = [f"{value:.{digits}g}" for value in values]
    needs_one = "e" in "".join(plain)
    if needs_one or any(abs(value) >= 1e6 for value in values):
        short = [typeset(re.sub(r"\.?0*e", "e", f"{value:.{digits - 1}e}")) if value else "0" for value in values]
        if needs_one or max(map(len, short)) <= max(map(len, plain)):
            return short
    return [text.replace("-", "−") for text in plain]
