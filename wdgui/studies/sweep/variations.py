"""The values that a sweep gives a setting, as typed: hidden=4,8,[9,9]."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from wdgui.errors import UserError
from wdgui.settings import ALL_SETTINGS, Setting

MOST_JOBS = 500


def word_for(setting: Setting) -> str:
    """Return the setting's flag without its dashes."""
    return setting.flag.removeprefix("--")


@dataclass(frozen=True)
class Variation:
    setting: Setting
    values: tuple[Any, ...]

    @classmethod
    def typed(cls, text: str) -> "Variation":
        name, equals, values = text.partition("=")
        if not equals:
            raise UserError(f'"{text}" must be a setting and its values, such as hidden=4,8,16.')
        return cls.of(name, values)

    @classmethod
    def of(cls, name: str, values: Any) -> "Variation":
        """`values` is typed text, or a sequence of what the setting takes."""
        setting = _setting(name)
        if isinstance(values, str):
            values = _split(values)
            if setting.many and setting.type is str:
                values = [_split(value) if value else () for value in values]
        parsed: list[Any] = []
        for value in map(setting.parse, values if isinstance(values, Iterable) else [values]):
            if value in parsed:
                raise UserError(f"{word_for(setting)} is given the value {written(value)} twice; leave one out.")
            if len(parsed) == MOST_JOBS:
                raise UserError(f"A sweep has at most {MOST_JOBS} runs; give {word_for(setting)} fewer values.")
            parsed.append(value)
        if not parsed:
            raise UserError(f"{word_for(setting)} is given no values to try.")
        return cls(setting, tuple(parsed))


def written(value: Any) -> str:
    if value in (None, (), ""):
        return "default"
    if isinstance(value, tuple):
        return ",".join(map(written, value))
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def has_named_values(word: str) -> bool:
    return any(word_for(setting) == word and setting.choices for setting in ALL_SETTINGS.values())


def _setting(name: str) -> Setting:
    words = {word_for(setting): setting for setting in ALL_SETTINGS.values()}
    name = name.strip().removeprefix("--")
    if setting := ALL_SETTINGS.get(name) or words.get(name):
        return setting
    raise UserError(f'There is no setting "{name}" to vary; try {", ".join(get_close_matches(name, words) or words)}.')


def _split(text: str) -> list[str]:
    """Cut at the commas outside square brackets, and take the brackets off a value that they enclose."""
    values, depth, start = [], 0, 0
    for place, character in enumerate(text + ","):
        depth += (character == "[") - (character == "]")
        if character == "," and depth == 0:
            values.append(text[start:place].strip())
            start = place + 1
    if depth or not all(values):
        fault = "a bracket without its partner" if depth else "an empty value"
        raise UserError(f'"{text}" has {fault}; write values as in 4,8,[9,9], and [] for the default.')
    return [value[1:-1].strip() if value[0] + value[-1] == "[]" else value for value in values]
