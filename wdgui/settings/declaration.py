"""What a setting is: its type, range, label and help, on a dataclass field."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

from wdgui.errors import UserError
from wdgui.settings.conditions import Condition, Situation, always, never


@dataclass(frozen=True)
class Setting:
    """The declaration of one setting. `name`, `default`, `type` and `many` come from its dataclass field."""

    label: str
    help: str
    low: float | None = None
    high: float | None = None
    choices: dict[str, str] | None = None  # value: label
    refers_to: str = ""  # such as "column", "file", "label", "name", "rows", "formula" or "stages"
    checked: Callable[[Any], str] = str  # turns a value into the text that is kept, or refuses it
    methods: tuple[str, ...] = ()  # the methods that it applies to, where not to all
    applies: Condition = always  # otherwise it has no effect, and the window neither shows nor uses it
    advanced: bool = False  # the window folds it away, unless it is set
    usual: Condition = never  # where an advanced one is on show all the same
    unset: str = "automatic"  # what an empty control means
    flag: str = ""
    name: str = ""
    default: Any = None
    type: Any = str  # str, int or float
    many: bool = False  # a tuple of that type

    def applies_to(self, method: str) -> bool:
        return not self.methods or method in self.methods

    def has_effect(self, now: Situation) -> bool:
        return self.applies_to(now.entries["method"]) and self.applies(now)

    def is_folded(self, now: Situation) -> bool:
        return self.advanced and not self.usual(now)

    def parse(self, value: Any) -> Any:
        """Return a value, typed or given in Python, in the declared type, or say what is wrong with it."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return self.default
        if not self.many:
            return self._parse_one(value)
        if isinstance(value, str) and self.type is not str:
            value = value.replace(",", " ").split()
        items = [value] if isinstance(value, str) or not isinstance(value, Iterable) else value
        return tuple(self._parse_one(item) for item in items) or self.default

    def _parse_one(self, value: Any) -> Any:
        if self.choices:
            choice = str(value).strip().lower()
            if choice not in self.choices:
                raise self._refusal("one of " + ", ".join(self.choices), value)
            return choice
        if self.type is str:
            return self.checked(value)
        try:
            number = float(value.replace("−", "-") if isinstance(value, str) else value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        assert self.low is not None
        assert self.high is not None
        if not self.low <= number <= self.high or self.type(number) != number:
            kind = "a whole number" if self.type is int else "a number"
            raise self._refusal(f"{kind} from {self.low:.10g} to {self.high:.10g}", value)
        return self.type(number)

    def _refusal(self, expected: str, value: Any) -> UserError:
        return UserError(f'{self.label} must be {expected}, not "{value}".', self.name)


def declare(default: Any, label: str, help: str, **details: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, **details)})


@cache
def declarations(section: type) -> tuple[Setting, ...]:
    """Return the settings of a section, such as ModelSettings, in order."""
    found = []
    hints = get_type_hints(section)
    for member in fields(section):
        hint = hints[member.name]
        many = get_origin(hint) is tuple
        if many or isinstance(hint, UnionType):
            hint = next(part for part in get_args(hint) if part is not NoneType)
        setting = member.metadata["setting"]
        flag = setting.flag or "--" + member.name.strip("_").replace("_", "-")
        found.append(replace(setting, name=member.name, default=member.default, type=hint, many=many, flag=flag))
    return tuple(found)


class Section:
    """A group of settings, each parsed and checked as the group is made."""

    def __post_init__(self) -> None:
        for setting in declarations(cast(type, type(self))):
            object.__setattr__(self, setting.name, setting.parse(getattr(self, setting.name)))
