"""All that an exported file holds: the folded model, its columns, and rows to check it by."""

import json
from dataclasses import asdict, dataclass

import numpy as np

from wdgui.export.folding import Folded, fold
from wdgui.export.formulas import Formulas, made_up_sources
from wdgui.model.model import Model
from wdgui.model.working_point import WorkingPoint
from wdgui.prediction.sources import inputs_from, source_layout
from wdgui.run.record import Run
from wdgui.settings.rows import rows_as_text
from wdgui.version import __version__
from wdgui.words import counted

MOST_ROWS, MOST_VALUES = 2000, 4_000_000
CHECK_ROWS, ROWS_MIXED = 3, 8
CHECK_TOLERANCE = 1e-7  # of a target's scale: room for another machine's rounding
SINGLE_TOLERANCE = 1e-4  # of a target's standard deviation


@dataclass(frozen=True)
class Port:
    """An input or output. A category comes in as the number of its label, from 0."""

    name: str
    unit: str = ""
    labels: tuple[str, ...] = ()

    def __str__(self) -> str:
        numbers = ", ".join(f'{code} = "{label}"' for code, label in enumerate(self.labels))
        return f'"{self.name}"' + (f" [{self.unit}]" if self.unit else "") + (f": {numbers}" if numbers else "")


@dataclass(frozen=True)
class Precision:
    """Which ends of a model need float64."""

    double_inputs: bool = False
    double_outputs: bool = False


@dataclass(frozen=True, eq=False)
class ExportContents:
    folded: Folded
    title: str
    remarks: list[str]
    inputs: list[Port]
    outputs: list[Port]
    check_inputs: np.ndarray
    check_outputs: np.ndarray
    tolerances: np.ndarray  # how far each output of the self-check may be off
    precision: Precision
    formulas: Formulas | None = None  # which make the model's inputs from those of the file
    classes: tuple[str, ...] = ()
    working_point: WorkingPoint | None = None
    float32: bool = False  # whether the C file computes in it

    @classmethod
    def of(cls, run: Run, model: Model, remarks: list[str], precision: Precision) -> "ExportContents":
        """`model` is the run's, or a part of it."""
        rows = model.complete(training_rows(run))
        made_up = _mixtures(model, rows)
        title = f'The run "{run.name}" of {run.created}, exported by wdgui {__version__}.'
        ports = input_ports(run), [Port(*each) for each in model.likelihood.outputs(model.features)]
        formulas = Formulas.of(run)
        sources = made_up_sources(run, made_up) if formulas else made_up
        outputs = model.predict_values(inputs_from(run, sources))
        checks = sources, outputs, _tolerances(model, outputs)
        return cls(
            fold(model, made_up[0]),
            title,
            remarks,
            *ports,
            *checks,
            precision,
            formulas,
            run.classes,
            model.working_point,
        )

    @property
    def size(self) -> str:
        """Return, say, "10 networks (330 weights)"."""
        members = self.folded.members
        networks = sum(each.count for each in members if len(each.layers) > 1)
        parts = [counted(networks, "network")] if networks else []
        if linear := sum(len(each.layers) == 1 for each in members):
            parts.append("a linear model" if linear == 1 else f"{linear} linear models")
        return f"{' and '.join(parts)} ({self.weights:,} weights)"

    @property
    def weights(self) -> int:
        members, projection = self.folded.members, self.folded.projection
        return sum(each.weights.size for each in members) + (0 if projection is None else projection.size)

    def lines(self) -> list[str]:
        """Describe the model and its columns. No line holds a line break or a control character."""
        folded = self.folded
        codes = [
            repr(code) + ("" if marked.all() or self.formulas else f" (in inputs {_places(marked)})")
            for code, marked in folded.sentinels.items()
        ]
        missing = " or ".join(["NaN", "infinite", *codes])
        gaps = "Its row gives NaN" if folded.fills is None else "It is filled in, unless half of its row is missing"
        lines = [
            self.title,
            f"It holds {self.size}, and takes raw inputs.",
            *self.remarks,
            f"An input that is {missing} is missing. {gaps}.",
            *(["A category is given by its number, and any other number gives NaN."] if folded.codes else []),
        ]
        if point := self.working_point:
            lines.append(
                f"A row is of the class of output {point.positive} if that is over {float(point.threshold)!r}, "
                "and otherwise of the likeliest other class."
            )
        for heading, ports in (("Inputs:", self.inputs), ("Outputs:", self.outputs)):
            lines += ["", heading, *(f"{place:5}  {port}" for place, port in enumerate(ports))]
        return ["".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines]

    def columns(self) -> dict[str, str]:
        """Return the inputs and the outputs, each as JSON."""
        sides = {"inputs": self.inputs, "outputs": self.outputs}
        described = {side: list(map(asdict, ports)) for side, ports in sides.items()}
        if point := self.working_point:
            described["outputs"][point.positive]["threshold"] = float(point.threshold)
        return {side: json.dumps(ports, ensure_ascii=False) for side, ports in described.items()}


def input_ports(run: Run) -> list[Port]:
    features, ports = run.model.features, []
    table, labels = run.dataset.table, features.labels
    layout = source_layout(run)
    for name, lags in zip(layout.columns, layout.lags, strict=True):
        unit = "s since 1970-01-01" if table.column(name).kind == "time" else table.column(name).unit
        own = labels[name] if name in features.category_names else ()
        backs = [f", {n} step{'s' * (n != 1)} back" if n else ", at the forecast's time" for n in lags]
        ports += [Port(name + back, unit, own) for back in (backs if features.lags else [""])]
    when = "at the forecast's time, with hours from midnight and Monday as weekday 0"
    return ports + [Port(f"{term} {when}", "", ()) for cycle in layout.cycles for term in cycle.terms]


def training_places(run: Run) -> np.ndarray:
    """Return a sample of the rows outside the test."""
    places = np.flatnonzero(~run.dataset.test)
    count = min(len(places), MOST_ROWS, max(ROWS_MIXED, MOST_VALUES // run.model.features.width))
    return np.sort(np.random.default_rng(0).choice(places, count, replace=False))


def training_rows(run: Run) -> np.ndarray:
    """Return the raw inputs at `training_places`."""
    return run.dataset.inputs_at(training_places(run))


def precision_needed(run: Run, model: Model) -> Precision:
    """Find the ends at which float32 would move the predictions of the training rows noticeably."""
    rows = training_rows(run)
    spread = model.likelihood.spreads(run.dataset.targets)
    exact = model.predict_values(rows)

    def shift(predicted: np.ndarray) -> float:
        shifts = np.abs(predicted - exact) / np.where(spread, spread, np.inf)
        return float(np.nan_to_num(shifts, nan=np.inf).max())

    with np.errstate(all="ignore"):
        from_rounded = model.predict_values(rows.astype(np.float32).astype(float))
        if shift(from_rounded.astype(np.float32)) <= SINGLE_TOLERANCE:
            return Precision()
        return Precision(*(shift(each) > SINGLE_TOLERANCE / 2 for each in (from_rounded, exact.astype(np.float32))))


def _tolerances(model: Model, outputs: np.ndarray) -> np.ndarray:
    scales = np.abs(model.unscaled(model.scaled_targets(outputs) + 1) - outputs)
    return (CHECK_TOLERANCE * scales + 16 * np.spacing(np.abs(outputs))).max(axis=0)


def _places(marked: np.ndarray) -> str:
    return rows_as_text(np.flatnonzero(marked) - 1)  # which counts from 1


def _mixtures(model: Model, rows: np.ndarray) -> np.ndarray:
    """Make up rows that are like the user's, but are none of them."""
    rng = np.random.default_rng(0)
    mixed = [rows[rng.choice(len(rows), min(ROWS_MIXED, len(rows)), replace=False)] for _ in range(CHECK_ROWS)]
    made_up = np.array([rng.dirichlet(np.full(len(some), 2.0)) @ some for some in mixed])
    for each in model.features.categories:
        made_up[:, each.place] = np.arange(CHECK_ROWS) % len(each.labels)
    return made_up
