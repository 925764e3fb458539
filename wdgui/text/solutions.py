"""What the model answers when it is asked backwards, as a table and sentences."""

import math

from wdgui.analysis.solutions import Answer, Interval, Relation, Solution
from wdgui.run.record import Run
from wdgui.words import Cells, counted, listed, with_unit

AT_THE_END = 1e-6  # of a range


def headline(answer: Answer) -> str:
    goals, count = ", ".join(map(str, answer.goals)), len(answer.solutions)
    if not count:
        return f"No inputs within the training data give {goals}."
    if answer.endless:
        return f"Many inputs give {goals}; here {'is one' if count == 1 else f'are {count}'}."
    return f"{counted(count, 'solution')} for {goals}."


def cells(run: Run, answer: Answer) -> Cells:
    """Return a line for each input and target, with a column for each solution, or for the nearest miss."""
    shown = answer.shown
    titles = [f"Solution {number + 1}" for number in range(len(answer.solutions))] or ["Nearest"]
    first, table, lines = shown[0], run.dataset.table, [["", *titles]]

    def label(name: str) -> str:
        return with_unit(name, table.column(name).unit if name in table.names else "")

    def add(title: str, intervals: list[Interval | None]) -> None:
        if any(intervals):
            lines.append([title, *(" to ".join(_written(end, each) for end in each or ()) for each in intervals)])

    for name in first.inputs:
        values = (
            _written(each.inputs[name], each.input_intervals.get(name), answer.ranges.get(name)) for each in shown
        )
        lines.append([label(name) + ", fixed" * (name in answer.fixed), *values])
        add("   95% interval", [each.input_intervals.get(name) for each in shown])
    for name in first.predicted:
        values = (_written(each.predicted[name], each.measurement_intervals.get(name)) for each in shown)
        lines.append([f"{label(name)}, predicted", *values])
        add("   95% for the curve", [each.curve_intervals.get(name) for each in shown])
        add("   95% for a new measurement", [each.measurement_intervals.get(name) for each in shown])
    return lines


def _written(value: float | str, interval: Interval | None, span: Interval | None = None) -> str:
    """Write a number down to the third digit of its interval's width, or to the fourth of its input's range."""
    if isinstance(value, str):
        return value
    width = interval[1] - interval[0] if interval else (span[1] - span[0]) / 10 if span else 0
    if not (width and value):
        return f"{value:.6g}"
    digits = max(3 + math.floor(math.log10(abs(value))) - math.floor(math.log10(width)), 3)
    return f"{float(f'{value:.{digits}g}'):.15g}"


def remarks(run: Run, answer: Answer) -> list[str]:
    """Return what the reader should know before acting on the answer."""
    found = [remark for each in answer.solutions for remark in _on_solution(answer, each)]
    equalities = [goal for goal in answer.goals if goal.relation == Relation.EQUAL]
    if answer.endless and equalities:
        found.append("Fix all inputs but one to get every solution, with its interval.")
    if answer.solutions and equalities and run.calibration.note:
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
