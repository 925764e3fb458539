"""How well a finished classifier tells its held-out rows apart."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from wdgui.data.table import Column, Table
from wdgui.model.classification import BINS, FALSE_RATES, Classification, Measures
from wdgui.plots.plot import BLUE, GREY, ORANGE, RUN_COLOURS, Plot, Shown, faded
from wdgui.run.record import Run

MOST_COUNTED, MOST_NAMED = 10, 20  # classes in a confusion matrix whose counts, and whose labels, are all written
LONGEST_LABEL = 16


def _short(label: str, length: int = LONGEST_LABEL) -> str:
    return label if len(label) <= length else label[: length - 1] + "…"


class ClassifierPlot(Plot):
    awaiting = "Drawn when training ends."

    @classmethod
    def applies_to(cls, run: Shown) -> bool:
        return run.history.cross_entropy

    def compose(self, shown: Sequence[Shown]) -> None:
        if (run := shown[0].run) and run.evaluation.classification:
            self.compose_result(shown, run, run.evaluation.classification)

    def compose_result(self, shown: Sequence[Shown], run: Run, result: Classification) -> None:
        raise NotImplementedError


class ConfusionPlot(ClassifierPlot):
    """A cell is as dark as its share of its true class."""

    heading = "Confusion matrix of held-out rows"

    def __init__(self) -> None:
        super().__init__()
        self.plotItem.vb.invertY()

    def numbers(self) -> Table:
        run = self._shown[0].run
        assert run is not None
        assert run.evaluation.classification is not None
        counts = zip(run.classes, run.evaluation.classification.confusion.T, strict=True)
        columns = (Column(f"predicted {label}", column) for label, column in counts)
        return Table(self.heading, (Column("true", np.array(run.classes, object)), *columns))

    def compose_result(self, shown: Sequence[Shown], run: Run, result: Classification) -> None:
        self.name_axes(f"Predicted {run.model.features.targets[0]}", "True")
        counts, size = result.confusion, len(result.confusion)
        pixels = np.tile(np.array(QColor(BLUE).getRgb(), np.uint8), (size, size, 1))
        pixels[:, :, 3] = np.where(counts, 15 + 170 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), 0).T
        self.item("cells", "", pg.ImageItem).setImage(pixels, autoLevels=False)
        for side, length in (("left", LONGEST_LABEL), ("bottom", int(np.clip(40 // size, 3, LONGEST_LABEL)))):
            ticks = [(place + 0.5, _short(label, length)) for place, label in enumerate(run.classes)]
            self.plotItem.getAxis(side).setTicks([ticks[:: -(-size // MOST_NAMED)]])
            self.plotItem.getAxis(side).stand_for(run.classes, 0.5)
        ink = QApplication.palette().color(QPalette.ColorRole.Text)
        for true, predicted in np.argwhere(counts >= (0 if size <= 4 else 1)) if size <= MOST_COUNTED else ():
            text = self.item(f"{true}/{predicted}", "", pg.TextItem)
            text.setText(f"{counts[true, predicted]:,}", ink)
            text.setAnchor((0.5, 0.5))
            text.setPos(predicted + 0.5, true + 0.5)
        self.plotItem.vb.setRange(xRange=(0, size), yRange=(0, size), padding=0)


class RocPlot(ClassifierPlot):
    heading = "ROC curve"

    def compose_result(self, shown: Sequence[Shown], run: Run, result: Classification) -> None:
        if len(run.classes) == 2:
            first, second = map(_short, run.classes)
            self.name_axes(f"Share of {first} taken for {second}", f"Share of {second} found")
        else:
            self.name_axes("False positive rate (mean over classes)", "True positive rate")
        for each in shown:
            if each.run and each.run.classes == run.classes and (own := each.run.evaluation.classification):
                self._curve(each.name, each.name, own.model, BLUE if len(shown) == 1 else each.colour)
        self._curve("/logistic", "logistic regression", result.logistic, ORANGE if len(shown) == 1 else GREY, True)
        self.guide("chance", (0, 0), 45)

    def _curve(self, key: str, name: str, measures: Measures, colour: str, dashed: bool = False) -> None:
        curves = measures.roc[1:] if len(measures.roc) == 2 else measures.roc
        if len(curves := curves[np.isfinite(curves[:, 0])]):
            x, y = np.append(0, FALSE_RATES), np.append(0, curves.mean(axis=0))
            self.line(key, x, y, colour, f"{name}: AUC {measures.auc:.3f}", dashed)


class ProbabilityPlot(ClassifierPlot):
    heading = "Probabilities, by true class"

    def compose_result(self, shown: Sequence[Shown], run: Run, result: Classification) -> None:
        subject = _short(run.classes[1]) if len(run.classes) == 2 else "the true class"
        self.name_axes(f"Predicted probability of {subject}", "Held-out rows")
        named = list(zip(map(_short, run.classes), result.histograms, strict=True))
        if len(named) > len(RUN_COLOURS):
            named = [(f"all {len(named)} classes", result.histograms.sum(axis=0))]
        edges = np.repeat(np.linspace(0, 1, BINS + 1), 2)
        for number, ((label, counts), colour) in enumerate(zip(named, RUN_COLOURS, strict=False)):
            heights = np.pad(np.repeat(counts, 2), 1)
            self.line(str(number), edges, heights, colour, label, number % 2 == 1, fillLevel=0, brush=faded(colour, 50))
