"""What the model answers when it is asked backwards, as a table and sentences."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wdgui.analysis.solutions import Answer, Interval, Relation, Solution
from wdgui.run.record import Run
from wdgui.words import Cells, counted, figure, listed, with_unit

AT_THE_END = 1e-6  # of a range


@dataclass(frozen=True)
class AnswerText:
    headline: str
    cells: Cells
    remarks: list[str]


def in_words(run: Run, answer: Answer) -> AnswerText:
    return AnswerText(_headline(answer), _cells(run, answer), _remarks(run, answer))


def _headline(answer: Answer) -> str:
    goals, count = ", ".join(map(str, answer.goals)), len(answer.solutions)
    if not count:
        return f"No inputs within the training data give {goals}."
    if answer.endless:
        return f"Many inputs give {goals}; here {'is one' if count == 1 else f'are {count}'}."
    return f"{counted(count, 'solution')} for {goals}."


def _cells(run: Run, answer: Answer) -> Cells:
    """Return a line for each input and target, with a column for each solution, or for the nearest miss."""
    shown = answer.shown
    titles = [f"Solution {number + 1}" for number in range(len(answer.solutions))] or ["Nearest"]
    first, table, lines = shown[0], run.dataset.table, [["", *titles]]

    def label(name: str) -> str:
        return with_unit(name, table.column(name).unit if name in table.names else "")

    for name in first.inputs:
        intervals = [each.input_intervals.get(name) for each in shown]
        least, most = answer.ranges.get(name, (0, 0))
        widths = [ends[1] - ends[0] if ends else (most - least) / 10 for ends in intervals]
        values, is_fixed = (each.inputs[name] for each in shown), name in answer.fixed
        write = _as_date if table.column(name).kind == "time" else _as_given if is_fixed else _written
        lines.append([label(name) + ", fixed" * is_fixed, *map(write, values, widths)])
        lines += _interval_line("95% interval", intervals, widths, write)
    for name in first.predicted:
        intervals = [each.measurement_intervals.get(name) for each in shown]
        widths = [ends[1] - ends[0] if ends else 0 for ends in intervals]
        lines.append([f"{label(name)}, predicted", *map(_written, (each.predicted[name] for each in shown), widths)])
        lines += _interval_line("95% for the curve", [each.curve_intervals.get(name) for each in shown], widths)
        lines += _interval_line("95% for a new measurement", intervals, widths)
    return lines


def _written(value: float | str, width: float) -> str:
    """Write a number to three digits, or further, down to the third digit of a width."""
    if isinstance(value, str):
        return value
    if not (width and value):
        return f"{value:.5g}"
    digits = max(3 + math.floor(math.log10(abs(value))) - math.floor(math.log10(width)), 3)
    return figure(value, min(width, abs(value))) if 1e-4 <= min(width, abs(value)) < 1e6 else f"{value:.{digits}g}"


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
    found = [remark for each in answer.solutions for remark in _on_solution(answer, each)]
    equalities = [goal for goal in answer.goals if goal.relation == Relation.EQUAL]
    if answer.endless and equalities:
        found.append("Fix all inputs but one to get every solution, with its interval.")
    if run.calibration.note:
        found.append(run.calibration.note)
    reachable = answer.nearest.measurement_intervals if answer.nearest else {}
    for goal in (each for each in equalities if each.name in reachable):
        low, high = reachable[goal.name]
        if low < goal.value < high:
            found.append(f"A single measurement at the nearest inputs could give {goal} all the same, by its noise.")
    return list(dict.fromkeys(found))


def _on_solution(answer: Answer, solution: Solution) -> list[str]:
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
            found.append(f"The prediction keeps {goal}, but a single measurement may not; tighten it for a margin.")
    return found
