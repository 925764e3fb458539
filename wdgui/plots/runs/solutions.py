"""The model around a solution: its curve along one free number, or its contour map over two."""

from dataclasses import replace

import numpy as np

from wdgui.analysis.importance import Input
from wdgui.analysis.solutions import Answer
from wdgui.plots.colours import BLUE, INK, PURPLE
from wdgui.plots.columns import target_axis
from wdgui.plots.description import Axis, Line, Plot, Points, Series, guide, strokes
from wdgui.plots.runs.contours import GRID, Surface, contour_map
from wdgui.plots.runs.profile import CURVE_POINTS, Profile, interval
from wdgui.prediction.solving.space import Space, Variable
from wdgui.run.record import Run
from wdgui.words import with_unit


def solution_plot(run: Run, answer: Answer, number: int = 0, across: tuple[str, ...] = ()) -> Plot:
    """Hold the inputs at one of the solutions, but for those `across` the plot: by default, those that matter most."""
    space, found = Space.of(run), answer.shown[number].inputs
    values = {each.name: each.number(found[each.name]) for each in space.variables}
    on_outputs = [goal for goal in answer.goals if goal.name in space.outputs]
    on_outputs.sort(key=lambda goal: (not goal.is_extremum, goal.is_limit))
    output = space.outputs.index(on_outputs[0].name) if on_outputs else 0

    def freeing(*names: str) -> Space:
        return replace(space, fixed={name: value for name, value in values.items() if name not in names})

    def effect(name: str) -> float:
        return float(np.std(freeing(name).quantities(np.linspace(0, 1, GRID)[:, None])[space.outputs[output]]))

    names = tuple(dict.fromkeys(across or sorted(answer.ranges, key=effect)[-2:]))
    if len(names) == 2:
        return contour_map(
            _surface(freeing(*names), names if across else (), values), output, answer.goals, _marked(answer)
        )
    if names:
        return _curve(freeing(*names), output, answer, number)
    return Plot(placeholder="No free input is a number.")


def _marked(answer: Answer) -> str:
    return "Solution" if answer.solutions else "Nearest"


def _axis(variable: Variable) -> Axis:
    return Axis(with_unit(variable.name, variable.unit), log=variable.log, zero=variable.zero)


def _surface(space: Space, order: tuple[str, ...], values: dict[str, float]) -> Surface:
    is_turned = order[:1] == (space.free[1].name,)
    x, y = space.free[::-1] if is_turned else space.free
    positions = np.linspace(0, 1, GRID)
    grid = np.meshgrid(positions, positions, indexing="ij" if is_turned else "xy")
    points = np.column_stack([each.ravel() for each in grid])
    quantities = {name: each.reshape(GRID, GRID) for name, each in space.quantities(points).items()}
    stops = x.values(positions), y.values(positions)
    axes = _axis(x).around(stops[:1]), _axis(y).around(stops[1:])
    outside = space.outside(points).reshape(GRID, GRID)
    return Surface(space.run, axes, stops, quantities, outside, (values[x.name], values[y.name]))


def _curve(space: Space, output: int, answer: Answer, number: int) -> Plot:
    """Mark each solution that lies on this curve, with its interval."""
    run, (varied,), name, own = space.run, space.free, space.outputs[output], answer.shown[number].inputs
    marked = [each for each in answer.shown if all(each.inputs[held] == own[held] for held in space.fixed)]
    x = np.array([each.inputs[varied.name] for each in marked])
    y = np.array([each.predicted[name] for each in marked])
    positions = np.linspace(0, 1, CURVE_POINTS)
    stops, inputs = varied.values(positions), space.inputs(positions[:, None])
    profile = Profile.of(run, Input(varied.name, varied.unit, slice(0, 0)), stops, inputs)
    series: list[Series] = [Line("line", stops, profile.predicted.values[:, output], BLUE)]
    series += interval(profile, output, BLUE)
    goals = (goal for goal in answer.goals if goal.name == name and not (goal.is_extremum or answer.readings))
    series += (guide(f"goal/{place}", 1, goal.value, angle=0, legend="Wanted") for place, goal in enumerate(goals))
    if all(varied.name in each.input_intervals for each in marked):
        low, high = np.array([each.input_intervals[varied.name] for each in marked]).T
        series.append(strokes("intervals", (low, y), (high, y), PURPLE, 4, legend="Its 95% interval"))
    series.append(Points("current", x, y, INK, _marked(answer)))
    upright = Axis(name) if run.classes else target_axis(run, output, f"Predicted {name}")
    return Plot(tuple(series), _axis(varied), upright)
