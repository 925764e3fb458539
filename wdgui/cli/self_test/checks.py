"""The checks. Each uses a library or a file that an installation might lack, and tells whether the result is right."""

import runpy
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from wdgui.api import fit, load, predict, read
from wdgui.api.run import TrainedRun
from wdgui.cli.self_test.samples import COLUMNS, WRITERS
from wdgui.data.examples import EXAMPLES
from wdgui.data.synthetic.bilinear import bilinear
from wdgui.data.synthetic.scintillator import TARGET, scintillator
from wdgui.export import FORMATS, export
from wdgui.plots.runs.solutions import solution_plot
from wdgui.prediction.solving import solve
from wdgui.run.record import Run
from wdgui.settings import OPTIMIZERS
from wdgui.tables.table import Table

SIGNATURES = {".png": b"\x89PNG", ".pdf": b"%PDF", ".svg": b"<?xml"}


@dataclass
class Checks:
    folder: Path

    def all(self) -> dict[str, Callable[[], bool]]:
        return {
            **{f"read {name}": partial(self.reads, name) for name in WRITERS},
            "examples": lambda: all(each.load().find(each.settings.target[0]) for each in EXAMPLES.values()),
            "recipe": self.follows_a_recipe,
            "train": lambda: _explains(self.trained),
            "compile": self.compiles,
            **{f"optimizer {name}": partial(self.optimizes, name) for name in OPTIMIZERS},
            "classes": self.classifies,
            "save and reopen": lambda: self.reopened.evaluation.scores == self.trained.evaluation.scores,
            "predict": lambda: np.array_equal(self.reopened.predict(self.table), self.trained.predict(self.table)),
            "intervals": self.covers,
            "solve": self.solves,
            **{f"export {key}": getattr(self, f"exports_{key}") for key in FORMATS},
            "export a small model in float32": self.exports_small,
            "report": self.reports,
            "draw": self.draws,
            "figures": self.saves_figures,
        }

    @cached_property
    def table(self) -> Table:
        return bilinear()

    @cached_property
    def trained(self) -> TrainedRun:
        return fit(self.table, "y", method="estimate")

    @cached_property
    def reopened(self) -> TrainedRun:
        self.trained.save(self.folder / "session.h5")
        return load(self.folder / "session.h5")

    @cached_property
    def classifier(self) -> TrainedRun:
        """Its waveform steps are ones that the NumPy export copies from wdgui's source."""
        steps: dict[str, Any] = {"baseline": 8, "normalise": "area", "downsample": 4}
        return fit(scintillator(600), TARGET, method="fixed", lambda_=0.001, epochs=200, **steps)

    def reads(self, name: str) -> bool:
        path = self.folder / f"{name}.dat"
        WRITERS[name](path)
        found = [column.values.tolist() for column in read(path).columns]
        return all(values.tolist() in found for values in COLUMNS.values())

    def follows_a_recipe(self) -> bool:
        """Take a curve from each file and a number from its name, join a table on that, and compute a column."""
        (curves := self.folder / "curves").mkdir()
        for shot in range(1, 5):
            (curves / f"shot_{shot}.csv").write_text("t,U\n" + "".join(f"{t},{shot * t**2}\n" for t in range(20)))
        (log := self.folder / "log.csv").write_text("shot,gain\n4,40\n3,30\n2,20\n1,10\n")
        steps = {"name_pattern": "shot_{shot}.csv", "join": log, "on": "shot", "derive": "twice = 2 * gain"}
        return read(curves, row_per="file", where="shot > 1", **steps).column("twice").values.tolist() == [40, 60, 80]

    def compiles(self) -> bool:
        """Without XLA, training still works but slowly."""
        from wdgui.engine.loop import xla_works

        return xla_works()

    def optimizes(self, name: str) -> bool:
        return _explains(fit(self.table, "y", method="fixed", lambda_=1e-4, optimizer=name, epochs=1000))

    def classifies(self) -> bool:
        result = self.classifier.evaluation.classification
        return result is not None and result.low > result.commonest

    def covers(self) -> bool:
        columns = {column.name: column.values for column in predict(self.trained, self.table).table.columns}
        low, measured, high = columns["y_low"], columns["y"], columns["y_high"]
        covered, width = np.mean((low < measured) & (measured < high)), np.mean(high - low)
        return bool(covered > 0.85 and width < 2 * measured.std())

    def solves(self) -> bool:
        """The contour map has a library of its own."""
        answer = solve(self.reopened, "y=0.5")
        inputs = [list(each.inputs.values()) for each in answer.solutions]
        has_contours = any(each.key == "contours" for each in solution_plot(self.reopened, answer).series)
        return has_contours and np.allclose(self.reopened.predict(inputs), 0.5)

    def exported(self, run: Run, key: str, **options: Any) -> Path:
        export(run, key, path := self.folder / f"model{FORMATS[key].suffix}", **options)
        return path

    def exports_onnx(self) -> bool:
        from onnx.reference import ReferenceEvaluator

        inputs = np.column_stack([column.values for column in self.table.columns if column.name != "y"])
        model = ReferenceEvaluator(str(self.exported(self.trained, "onnx")))
        (outputs,) = model.run(None, {"inputs": inputs.astype(np.float32)})
        return np.allclose(np.ravel(outputs), np.ravel(self.trained.predict(self.table)), atol=1e-4)

    def exports_c(self) -> bool:
        """There may be no compiler here to try it with."""
        return "self_check" in self.exported(self.trained, "c").read_text(encoding="utf-8")

    def exports_small(self) -> bool:
        whole = self.exported(self.trained, "c").stat().st_size
        small = self.exported(self.trained, "c", within=10, float32=True).read_text(encoding="utf-8")
        return "wdgui_predict(const float" in small and len(small) < whole

    def exports_numpy(self) -> bool:
        return runpy.run_path(str(self.exported(self.classifier, "numpy")))["self_check"]()

    def exports_keras(self) -> bool:
        with ZipFile(self.exported(self.trained, "keras")) as archive:
            return b"EinsumDense" in archive.read("config.json") and "model.weights.h5" in archive.namelist()

    def reports(self) -> bool:
        from wdgui.report import write_report

        write_report(self.classifier, path := self.folder / "report.html")
        return path.read_text(encoding="utf-8").count("data:image/svg+xml") >= 3

    def draws(self) -> bool:
        from wdgui.gui.application import application
        from wdgui.gui.self_test import draws

        return draws(self.reopened) and not application().windowIcon().pixmap(32).isNull()

    def saves_figures(self) -> bool:
        from wdgui.plots.paper import rendered
        from wdgui.plots.runs.catalogue import describe
        from wdgui.plots.runs.shown import Shown

        plot = describe("agreement", [Shown.of(self.trained)])
        files = {suffix: rendered(plot, suffix) for suffix in SIGNATURES}
        return b">Measured y<" in files[".svg"] and all(files[key].startswith(SIGNATURES[key]) for key in files)


def _explains(run: Run) -> bool:
    """Tell whether the test error is under half of the target's spread, which no straight line reaches here."""
    return run.evaluation.scores[0].rmse < 0.5 * run.dataset.table.columns[-1].values.std()
