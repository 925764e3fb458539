"""The user's decimal mark. Files, commands and saved figures always have a point."""

import re

from PySide6.QtCore import QLocale

WITH_COMMA = re.compile(r"[-−+]?\d*,\d+(?:[eE][-−+]?\d+)?")


def uses_comma() -> bool:
    return QLocale().decimalPoint() == ","


def localised(number: str) -> str:
    """Rewrite a number that has a decimal point, and perhaps commas between its thousands."""
    return number.replace(",", "\u202f").replace(".", ",") if uses_comma() else number


def with_points(typed: str) -> str:
    """Put a point in each typed number that has the user's decimal comma. Any other comma stays, to part a list."""

    def mended(word: re.Match[str]) -> str:
        return word[0].replace(",", ".") if WITH_COMMA.fullmatch(word[0]) else word[0]

    return re.sub(r"[^\s;]*[^\s;,]", mended, typed) if uses_comma() else typed
