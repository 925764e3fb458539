"""From the user's texts to goals and fixed inputs."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from wdgui.analysis.solutions import Goal, Relation
from wdgui.data.columns.categories import label_numbers
from wdgui.errors import UserError
from wdgui.prediction.solving.space import Space, Variable
from wdgui.prediction.sources import derived_inputs
from wdgui.prediction.typed import typed_number
from wdgui.tables.table import Column, Table
from wdgui.words import listed, shortened

Want = str | Iterable[str] | Mapping[str, Any]
Fix = Want | None

SIGN = re.compile(r"<=|>=|==|[<>=≤≥]")
RELATIONS = {"=": Relation.EQUAL, "<": Relation.BELOW, "≤": Relation.BELOW, ">": Relation.ABOVE, "≥": Relation.ABOVE}
EXTREMA = {"max": Relation.MAXIMUM, "min": Relation.MINIMUM}
BETWEEN_READINGS = re.compile(r"\s*[;\t\r\n]\s*")
MOST_TEXTS = 200


def parsed(space: Space, want: Want, fix: Fix) -> tuple[tuple[Goal, ...], dict[str, float]]:
    """Return the goals, and the value of each fixed input. To want a value of an input is to fix it."""
    variables, goals, fixed = {each.name: each for each in space.variables}, list[Goal](), {}
    for setting, given in (("want", want), ("fix", fix)):
        for text in dict.fromkeys(_texts(given, setting)):
            name, relation, value = _parts(space, text, setting)
            if name in variables and relation == Relation.EQUAL:
                if name in fixed:
                    raise UserError(f'"{name}" is fixed twice; give it once.', setting)
                fixed[name] = _setting(variables[name], value)
            elif setting == "fix":
                raise UserError(
                    f'"{text}" cannot be fixed; want it, or give NAME=VALUE for {listed(variables)}.', setting
                )
            else:
                is_reading = relation == Relation.EQUAL and name not in space.run.model.features.labels
                values = BETWEEN_READINGS.split(value.rstrip("; ")) if is_reading else [value]
                goals += (_goal(space, name, relation, each) for each in values)
    _check(space, goals, fixed)
    return tuple(goals), fixed


def _texts(given: Fix, setting: str) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{name}{'' if SIGN.match(str(value)) else '='}{value}" for name, value in given.items()]
    texts = (
        [] if given is None else list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )
    if len(texts) > MOST_TEXTS or not all(isinstance(text, str) for text in texts):
        raise UserError(f'{setting} takes a few texts such as "y=1.5", or a mapping such as {{"y": 1.5}}.', setting)
    return texts


def _parts(space: Space, text: str, setting: str) -> tuple[str, Relation, str]:
    """Split at the sign that follows a known name, since names and labels may hold signs too."""
    run, signs = space.run, list(SIGN.finditer(text))
    if not signs:
        example = f"{space.outputs[0]}=max" if setting == "want" else f"{space.variables[0].name}=1.5"
        raise UserError(f'"{shortened(text)}" has no "=", "<" or ">"; write it like "{example}".', setting)
    features, trained = run.model.features, run.dataset.table
    names = dict.fromkeys(
        (*features.targets, *space.outputs, *(each.name for each in space.variables), *features.inputs)
    )
    columns = (Column(name, np.empty(0), trained.column(name).unit if name in trained.names else "") for name in names)
    known = Table("The model", tuple(columns))
    sign = next((each for each in reversed(signs) if known.find(text[: each.start()])), signs[0])
    name, value = known.column(text[: sign.start()], setting).name, text[sign.end() :].strip()
    relation = RELATIONS[sign.group()[0]]
    if relation == Relation.EQUAL and name not in features.labels:
        relation = EXTREMA.get(value.lower(), relation)
    return name, relation, value


def _goal(space: Space, name: str, relation: Relation, value: str) -> Goal:
    features = space.run.model.features
    if features.classes and name in features.targets:
        if relation != Relation.EQUAL:
            raise UserError(f'"{name}" holds classes; want one of them, or a probability: "{space.outputs[0]}>0.9".')
        return Goal(space.outputs[_code(name, features.classes, value)], Relation.MAXIMUM)
    if name in features.labels:
        raise UserError(f'"{name}" holds categories, which have no order; fix it to one, or leave it free.', "want")
    if relation in EXTREMA.values():
        return Goal(name, relation)
    unit = space.run.dataset.table.column(name).unit if name in space.run.dataset.table.names else ""
    number = _number(name, unit, value)
    if features.classes and name in space.outputs and not 0 <= number <= 1:
        raise UserError(f'"{name}" is a probability; give a number from 0 to 1.', "want")
    return Goal(name, relation, number)


def _setting(variable: Variable, text: str) -> float:
    name = variable.name
    return _code(name, variable.labels, text) if variable.labels else _number(name, variable.unit, text)


def _code(name: str, labels: tuple[str, ...], text: str) -> int:
    if (code := label_numbers(labels, [text])[0]) < 0:
        raise UserError(f'"{name}" has no "{shortened(text)}"; choose from {listed(labels)}.')
    return code


def _number(name: str, unit: str, text: str) -> float:
    number = typed_number(name, text.removesuffix(f" {unit}"))
    if not math.isfinite(number):
        raise UserError(f'"{name}" has no finite value; give it one.')
    return number


def _check(space: Space, goals: list[Goal], fixed: dict[str, float]) -> None:
    if not any(goal.name in (*space.outputs, *derived_inputs(space.run)) for goal in goals):
        name = space.outputs[0]
        raise UserError(f'Say what is wanted of a target, such as "{name}=max", "{name}=0.5" or "{name}<0.5".', "want")
    if len(extrema := {str(goal): goal for goal in goals if goal.is_extremum}) > 1:
        raise UserError(f'Only one of {listed(extrema)} can be sought at a time; limit the others with "<" or ">".')
    if len(goals) > MOST_TEXTS:
        raise UserError(f"There are {len(goals):,} wanted values; give up to {MOST_TEXTS} at a time.", "want")
    if len(fixed) == len(space.variables):
        raise UserError("Every input is fixed, so there is nothing to solve for; leave one free, or predict.", "fix")
