"""Counts, names and users' text as they stand in a message."""

from collections.abc import Iterable

MOST_LISTED = 8


def counted(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def shortened(text: str, longest: int = 50) -> str:
    """Return text that fits in a one-line message."""
    text = " ".join("".join(character if character.isprintable() else " " for character in text[: 4 * longest]).split())
    return text if len(text) <= longest else text[: longest - 1] + "…"


def listed(names: Iterable[str]) -> str:
    names = list(names)
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(f'"{shortened(name, 80)}"' for name in names[:MOST_LISTED]) + more
