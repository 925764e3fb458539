"""What the model answers when it is asked backwards, as a table and sentences."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wdgui.analysis.solutions import Answer, Goal, Interval, Relation, Solution
from wdgui.run.record import Run
from wdgui.tables.table import Column
from wdgui.text.digits import to_width, with_interval
from wdgui.words import Cells, counted, listed, with_unit

AT_THE_END, SETTING_WIDTH = 1e-6, 0.02  # of a range
OUT_OF_RANGE = "out of range"


@dataclass(frozen=True)
class AnswerText:
    headline: str
    cells: Cells
    remarks: list[str]


def in_words(run: Run, answer: Answer) -> AnswerText:
    if answer.readings:
        return AnswerText(_readings_headline(run, answer), _readings_cells(run, answer), _remarks(run, answer))
    return AnswerText(_headline(run, answer), _cells(run, answer), _remarks(run, answer))


def _column(run: Run, name: str) -> Column:
    """A class's probability is no column of the table."""
    table, features = run.dataset.table, run.model.features
    if name in table.names:
        return table.column(name)
    outputs = [output for output, _ in run.model.likelihood.outputs(features)]
    return Column(f"probability of {features.classes[outputs.index(name)]}", np.empty(0))


def titled(run: Run, name: str) -> str:
    """Return an input or output as the reader knows it: "yield (%)", or "probability of good"."""
    column = _column(run, name)
    return with_unit(column.name, column.unit)


def spelled(run: Run, goal: Goal) -> str:
    """Return, say, "the highest yield" or "impurity < 2 %"."""
    column = _column(run, goal.name)
    if goal.is_extremum:
        return f"the {'highest' if goal.relation == Relation.MAXIMUM else 'lowest'} {column.bare_name}"
    value = _as_date(goal.value, 0) if column.kind == "time" else f"{goal.value:.10g} {column.unit}".rstrip()
    return f"{column.bare_name} {goal.relation.value} {value}"


def _headline(run: Run, answer: Answer) -> str:
    """State the answer itself, where it is one number."""
    count, extremum = len(answer.solutions), next((goal for goal in answer.goals if goal.is_extremum), None)
    goals = " and ".join(spelled(run, goal) for goal in answer.goals if goal is not extremum)
    if not count:
        return f"No inputs within the training data give {goals}."
    best = answer.solutions[0]
    if extremum:
        column, value = _column(run, extremum.name), (best.inputs | best.predicted)[extremum.name]
        shown = f"{_writer(column)(value, _width(answer, best, extremum.name))} {column.unit}".rstrip()
        return f"T{spelled(run, extremum)[1:]}{f' with {goals}' if goals else ''} is {shown}."
    if answer.endless:
        return f"Many inputs give {goals}; here {'is one' if count == 1 else f'are {count}'}."
    for name, interval in best.input_intervals.items():
        if count == 1 and _column(run, name).kind != "time":
            return f"{with_interval(_column(run, name), float(best.inputs[name]), *interval)} gives {goals}."
    return f"{counted(count, 'solution')} for {goals}."


def _readings_headline(run: Run, answer: Answer) -> str:
    (name,), target = answer.ranges, _column(run, answer.readings[0][0].name)
    missed = sum(not found for _, found in answer.readings)
    beyond = f", of which {missed:,} {'is' if missed == 1 else 'are'} {OUT_OF_RANGE}" if missed else ""
    return f"{_column(run, name).bare_name} for {len(answer.readings):,} values of {target.bare_name}{beyond}."


def _readings_cells(run: Run, answer: Answer) -> Cells:
    """Return a line for each solution of each value, in the order in which they were given."""
    (name,), inputs = answer.ranges, answer.shown[0].inputs
    labels = [each for each, value in inputs.items() if isinstance(value, str) and each not in answer.fixed]
    target, found = (titled(run, each) for each in (answer.readings[0][0].name, name))
    lines, write = [[target, found, "95% from", "95% to", *labels]], _writer(_column(run, name))
    for goal, solutions in answer.readings:
        given = _as_given(goal.value, 0)
        for each in solutions:
            values = each.inputs[name], *each.input_intervals.get(name, ("", "")), *map(each.inputs.__getitem__, labels)
            lines.append([given, *(write(value, _width(answer, each, name)) for value in values)])
        lines += [] if solutions else [[given, OUT_OF_RANGE, "", "", *("" for _ in labels)]]
    return lines


def _width(answer: Answer, solution: Solution, name: str) -> float:
    """Return the width that sets a number's digits: that of its narrowest interval, or else a share of its range."""
    for intervals in (solution.input_intervals, solution.curve_intervals, solution.measurement_intervals):
        if name in intervals:
            return float(np.ptp(intervals[name]))
    has_classes = any(isinstance(value, str) for value in solution.predicted.values())
    return SETTING_WIDTH * float(np.ptp(answer.ranges.get(name, (0, int(has_classes)))))


def _cells(run: Run, answer: Answer) -> Cells:
    """Return a line for each input and target, with a column for each solution, or for the nearest miss."""
    shown = answer.shown
    titles = [f"Solution {number + 1}" for number in range(len(answer.solutions))] or ["Nearest"]
    lines = [["", *titles]]
    for name in shown[0].inputs:
        column, is_fixed = _column(run, name), name in answer.fixed
        values, widths = (each.inputs[name] for each in shown), [_width(answer, each, name) for each in shown]
        write = _writer(column, is_fixed)
        lines.append([titled(run, name) + ", fixed" * is_fixed, *map(write, values, widths)])
        lines += _interval_line("95% interval", [each.input_intervals.get(name) for each in shown], widths, write)
    for name in shown[0].predicted:
        values, widths = (each.predicted[name] for each in shown), [_width(answer, each, name) for each in shown]
        lines.append([f"{titled(run, name)}, predicted", *map(_written, values, widths)])
        lines += _interval_line("95% for the curve", [each.curve_intervals.get(name) for each in shown], widths)
        measurements = [each.measurement_intervals.get(name) for each in shown]
        lines += _interval_line("95% for a new measurement", measurements, widths)
    return lines


def _writer(column: Column, is_fixed: bool = False) -> Callable[[float | str, float], str]:
    return _as_date if column.kind == "time" else _as_given if is_fixed else _written


def _written(value: float | str, width: float) -> str:
    return value if isinstance(value, str) else to_width(value, width)


def _as_given(value: float | str, _: float) -> str:
    return value if isinstance(value, str) else f"{value:.12g}"


def _as_date(value: float | str, _: float) -> str:
    return value if isinstance(value, str) else str(np.datetime64(round(value), "s")).replace("T", " ")


def _interval_line(
    title: str, intervals: list[Interval | None], widths: list[float], write: Callable = _written
) -> Cells:
    texts = [" to ".join(write(end, w) for end in ends or ()) for ends, w in zip(intervals, widths, strict=True)]
    return [[f"   {title}", *texts]] if any(texts) else []


def _remarks(run: Run, answer: Answer) -> list[str]:
    """Return what the reader should know before acting on the answer."""
    found = [remark for each in answer.solutions for remark in _on_solution(run, answer, each)]
    equalities = [goal for goal in answer.goals if goal.relation == Relation.EQUAL]
    if answer.readings and answer.fixed:
        held = (
            f"{name} = {_writer(_column(run, name), True)(answer.shown[0].inputs[name], 0)}" for name in answer.fixed
        )
        found.append(f"Fixed: {', '.join(held)}.")
    if answer.endless and equalities:
        found.append("Fix all inputs but one to get every solution, with its interval.")
    if run.calibration.note:
        found.append(run.calibration.note)
    reachable = answer.nearest.measurement_intervals if answer.nearest else {}
    for goal in (each for each in equalities if each.name in reachable):
        low, high = reachable[goal.name]
        if low < goal.value < high:
            found.append(f"By its noise, a single measurement at the nearest inputs could give {spelled(run, goal)}.")
    return list(dict.fromkeys(found))


def _on_solution(run: Run, answer: Answer, solution: Solution) -> list[str]:
    found = []
    if solution.outside_range:
        found.append("These inputs lie away from the training rows, so this is an extrapolation.")
    for name, (low, high) in solution.input_intervals.items():
        least, most = answer.ranges[name]
        if low < least or high > most:
            found.append(f'The interval of "{name}" reaches beyond the training values, where its end is not known.')
    if any(goal.is_extremum for goal in answer.goals):
        shares = {
            name: (float(solution.inputs[name]) - low) / (high - low) for name, (low, high) in answer.ranges.items()
        }
        if ends := [name for name, share in shares.items() if min(share, 1 - share) < AT_THE_END]:
            found.append(f"At an end of the training values: {listed(ends)}. Nothing beyond them was tried.")
    for goal in (each for each in answer.goals if each.is_limit and each.name in solution.measurement_intervals):
        low, high = solution.measurement_intervals[goal.name]
        if low < goal.value < high:
            found.append(f"A single measurement may break {spelled(run, goal)}; tighten the limit for a margin.")
    return found
