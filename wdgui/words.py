"""Counts, names and users' text as they stand in a message."""

import math
from collections.abc import Iterable

MOST_LISTED = 8


def counted(count: int, noun: str = "row") -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def figure(value: float, beside: float | None = None) -> str:
    """Write a number to three digits, or to as many decimals as that gives the number `beside` it."""
    size = abs(value if beside is None else beside)
    if not 1e-4 <= size < 1e6:
        return f"{value:.3g}"
    return f"{value:.{max(0, 2 - math.floor(math.log10(size)))}f}"


def shortened(text: str, longest: int = 50) -> str:
    """Return text that fits in a one-line message."""
    text = " ".join("".join(character if character.isprintable() else " " for character in text[: 4 * longest]).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(f'"{shortened(name, 80)}"' for name in names[:MOST_LISTED]) + more


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit and unit not in label else label


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def aligned_lines(cells: list[list[str]]) -> list[str]:
    """Pad the cells of a table into columns, for a terminal."""

    def width(text: str) -> int:
        return len(text) - text.count("\N{COMBINING CIRCUMFLEX ACCENT}")

    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = ((text + " " * (most - width(text)) for text, most in zip(line, widths, strict=True)) for line in cells)
    return ["  ".join(line).rstrip() for line in padded]
