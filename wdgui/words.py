"""Counts, names and users' text as they stand in a message."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

MOST_LISTED = 8

Cells = list[list[str]]  # of a table, whose first line is the header
MOST_EXPLAINED = 12
# A quoted name; what `power_of_ten` writes; a number that Python has written with an exponent.
EXPONENTS = re.compile(
    r'"[^"]*"|(?<![\w.])(?:10\^(?P<log>−?\d{1,2}\.\d+)|(?P<digits>-?\d(?:\.\d+)?)e(?P<power>[-+]\d\d\d?))(?!\w|\.\w)'
)


def counted(count: int, noun: str = "row") -> str:
    return f"{count:,} {plural(noun, count)}"


def plural(noun: str, count: int) -> str:
    return noun if count == 1 else f"{noun}s"


def figure(value: float, beside: float | None = None) -> str:
    """Write a number to three digits, or to as many decimals as that gives the number `beside` it."""
    size = abs(value if beside is None else beside)
    if not 1e-4 <= size < 1e6:
        return f"{value:.3g}"
    return f"{value:.{max(0, 2 - math.floor(math.log10(size)))}f}"


def power_of_ten(value: float) -> str:
    return f"10^{math.log10(value):.2f}".replace("-", "−") if value else "0"


def typeset(text: str) -> str:
    """Rewrite 10^−4.48 and 3.3e-05 as 3.3×10⁻⁵, for the window and for paper. Names in quotes stay as they are."""

    def rewritten(found: re.Match[str]) -> str:
        if found["log"]:
            value = float(f"{10 ** float(found['log'].replace('−', '-')):.2g}")
            return typeset(f"{value:g}")
        if found["power"]:
            digits = found["digits"].replace("-", "−")
            return re.sub("^(−?)1×", r"\1", f"{digits}×10{superscript(int(found['power']))}")
        return found[0]

    return EXPONENTS.sub(rewritten, text)


def shortened(text: str, longest: int = 50) -> str:
    """Return text that fits in a one-line message."""
    text = " ".join("".join(character if character.isprintable() else " " for character in text[: 4 * longest]).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def joined(words: Iterable[str]) -> str:
    """Write "a, b and c"."""
    words = list(words)
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def listed(names: Iterable[str], most: int = MOST_LISTED) -> str:
    """Quote the first few names, and count the rest."""
    names = list(names)
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return quoted(shortened(name, 80) for name in names[:most]) + more


def listed_with_reasons(reasons: Mapping[str, str]) -> str:
    """Quote the first few names, each with its reason, and count the rest by theirs."""
    named = [f'"{name}" ({reason})' for name, reason in reasons.items()][:MOST_EXPLAINED]
    rest = Counter(list(reasons.values())[MOST_EXPLAINED:])
    return ", ".join([*named, *(f"{count:,} more ({reason})" for reason, count in rest.items())])


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit and unit not in label else label


def superscript(power: int) -> str:
    return str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def aligned(cells: Cells) -> str:
    return "\n".join(aligned_lines(cells))


def aligned_lines(cells: Cells) -> list[str]:
    """Pad the cells of a table into columns, for a terminal."""

    def width(text: str) -> int:
        return len(text) - text.count("\N{COMBINING CIRCUMFLEX ACCENT}")

    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    padded = ((text + " " * (most - width(text)) for text, most in zip(line, widths, strict=True)) for line in cells)
    return ["  ".join(line).rstrip() for line in padded]
