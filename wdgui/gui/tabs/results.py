"""The centre of the window: the summary, and the tabs of plots."""

import time
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QComboBox, QMenu, QTabWidget, QWidget

from wdgui.gui.controls.building import configured, hbox, refill, timer, vbox
from wdgui.gui.controls.labels import tip
from wdgui.gui.controls.tab_order import order_tabs
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.tab import DataView
from wdgui.gui.tabs.details import DetailsView
from wdgui.gui.tabs.fit import FitTools
from wdgui.gui.tabs.inputs import InputsTab
from wdgui.gui.tabs.pages import EXPLANATION, OutputControls, PlotPage, PlotSlot
from wdgui.gui.tabs.row import RowView
from wdgui.gui.tabs.summary import Remedy, Summary
from wdgui.gui.tabs.working_point import WorkingPointControls
from wdgui.gui.theme import GAP, TIGHT
from wdgui.notes import Note
from wdgui.plots.colours import run_colour
from wdgui.plots.runs.outputs import classes_of
from wdgui.plots.runs.shown import Shown
from wdgui.run.continuing import unfinished
from wdgui.run.history import Progress
from wdgui.run.record import Run
from wdgui.settings import ALL_SETTINGS
from wdgui.text import summary
from wdgui.text.choice import choice_of
from wdgui.text.verdict import doubts, verdict
from wdgui.words import typeset

TABS: dict[str, list[list[tuple[str, ...]]]] = {  # rows of places, each with the plots that it may hold
    "Training": [[("errors",), ("trace", "gamma", "estimates")], [("weights",)]],
    "λ": [[("trace",)], [("gamma",), ("evidence",)], [("lambda1",), ("lambda2",)]],
    "Fit": [
        [("confusion", "response", "agreement"), ("roc", "residuals")],
        [
            ("threshold", "probabilities", "course", "levels", "agreement", "histogram"),
            ("efficiency", "pulls", "resolution"),
            ("curve_map",),
        ],
    ],
    "Outputs": [[("outputs",)]],
}
READY = "Check the target and the inputs on the left, then press Train."
JOIN_HINT = "\nIs the value to predict in a workbook or another table? Drop that here, and it is joined to these files."
LONG_RUN = 10_000  # epochs; the stages of a shorter run pass too quickly to count them
REDRAW_MS = 25  # one plot each time, so that no turn of the event loop is long
LIVE_GAP, LONGEST_GAP = 0.1, 1.0  # of a training's age, and in seconds: drawing its curves takes a core from it


def _stage(progress: Progress) -> str:
    epoch = max((int(last) for curve in progress.history.curves[-1:] for last in curve.epochs[-1:]), default=0)
    return f"{progress.stage}, epoch {epoch:,}" if epoch >= LONG_RUN else progress.stage


class Results(QWidget):
    training_asked = Signal(object, float)  # a run, and the λ at which to train its network
    remedy_for: Callable[[Note, Run], Remedy]  # the window sets it, since a remedy may lie in any of its parts

    def __init__(self, workspace: Workspace, resume: QAction, refit: QAction) -> None:
        super().__init__()
        self._workspace, self._resume, self._refit = workspace, resume, refit
        self.summary, self.details = Summary([resume, refit]), DetailsView()
        self.tabs, self.data, self.row = QTabWidget(), DataView(workspace), RowView()
        self.target = configured(
            QComboBox(), accessibleName="Target shown", sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents
        )
        self.tabs.tabBar().setAccessibleName("Views")
        self.tabs.setCornerWidget(self.target)
        self.tabs.addTab(self.data, "Data")
        self.pages = {title: PlotPage(rows) for title, rows in TABS.items()}
        for title, page in self.pages.items():
            page.built.connect(self._adopt)
            self.tabs.addTab(page, title)
        self.outputs = OutputControls()
        self.pages["Outputs"].add_controls(self.outputs)
        self.fit, self.inputs = FitTools(workspace, self.row), InputsTab(workspace.workers)
        self.working_point = WorkingPointControls(workspace)
        self.pages["Fit"].add_controls(self.working_point)
        self.pages["Fit"].add_controls(self.fit)
        self.tabs.insertTab(self.tabs.indexOf(self.pages["Outputs"]), self.inputs, "Inputs")
        self.tabs.addTab(self.details, "Details")
        self._offer_outputs(None)
        self.row.setFixedWidth(230)
        self.setLayout(
            vbox(
                self.summary,
                (hbox((self.tabs, 1), self.row, margins=(GAP, 0, GAP, TIGHT), spacing=GAP), 1),
                spacing=TIGHT,
            )
        )

        self.offer = QMenu(self)
        self.stale: list[PlotSlot] = []
        self._drawn_progress: object = None
        self._began = self._next_drawing = 0.0
        self._had_focus = False
        self._summed_up: tuple[Run | None, int] = (None, 0)
        self._earlier: list[Run] | None = None  # during a training, the runs that there were
        self._timer = timer(self, REDRAW_MS, self._redraw_one)
        workspace.runs.changed.connect(self._runs_changed)
        workspace.workers.changed.connect(self._workers_changed)
        workspace.source_opened.connect(lambda _: self._write_summary())
        workspace.obstacle_changed.connect(self._write_summary)
        workspace.recipe.changed.connect(self._write_summary)
        self.tabs.currentChanged.connect(self._refresh)
        self.fit.changed.connect(self._redraw)
        self.outputs.changed.connect(self._redraw)
        self.target.currentIndexChanged.connect(self._refresh)
        self._refresh()

    @property
    def plots(self) -> dict[str, list[PlotView]]:
        """Return, by tab, the view that is now in each place, building any that has not been needed."""
        return {title: [place.view for place in page.places] for title, page in self.pages.items()}

    def turn_to(self, title: str) -> None:
        self.tabs.setCurrentIndex([self.tabs.tabText(index) for index in range(self.tabs.count())].index(title))

    def _workers_changed(self) -> None:
        """Turn to the curves as a training starts, and from them to its fit. Whoever watches λ is left there."""
        runs, earlier, page = self._workspace.runs, self._earlier, self.tabs.currentWidget()
        self._earlier = runs.all if self._workspace.workers.training else None
        if earlier is None and self._earlier is not None:
            self._began = self._next_drawing = time.monotonic()
            if page is not self.pages["λ"]:
                self.turn_to("Training")
        elif earlier is not None and self._earlier is None and page is self.pages["Training"]:
            self.turn_to("Training" if runs.focus in (None, *earlier) else "Fit")
        self._timer.start()
        self._write_summary()

    def _adopt(self, name: str, view: PlotView) -> None:
        view.row_picked.connect(self.row.show_row)
        if name in ("response", "agreement", "residuals", "course", "curve_map"):
            view.rows_boxed.connect(self.fit.exclude_boxed)
            view.setToolTip("Click a point to see its row. Drag with Shift held to exclude rows from the next run.")
        elif name == "threshold":
            view.dragged.connect(self.working_point.drag_to)
            view.setToolTip("Drag the dashed line to move the threshold.")
        elif name == "outputs":
            view.setToolTip(tip(EXPLANATION))
        elif name == "trace":
            view.clicked.connect(lambda log_lambda, _: self._offer_training(log_lambda))
            view.setToolTip("Click to train at the λ under the pointer.")

    def focusNextPrevChild(self, forward: bool) -> bool:
        order_tabs(self)  # at each Tab, since parts come and go
        return super().focusNextPrevChild(forward)

    def shown(self) -> list[Shown]:
        """Return the training under way, or else the run in focus; then the ticked runs of the same target."""
        runs, job, target = self._workspace.runs, self._workspace.workers.training, self.target.currentText()
        shown = [Shown("training", run_colour(len(runs.all)), job.progress.history)] if job else []
        for run in dict.fromkeys(runs.overlaid if job else [runs.focus, *runs.overlaid]):
            if run and target in (targets := run.dataset.features.targets):
                shown.append(Shown(run.name, run_colour(runs.all.index(run)), run.history, run, targets.index(target)))
        return [each for each in shown if each.history.likelihood.kind == shown[0].history.likelihood.kind]

    def _runs_changed(self) -> None:
        focus = self._workspace.runs.focus
        if focus and not self._had_focus and self._earlier is None:  # a session has been opened, or a run picked
            self.turn_to("Fit")
        self._had_focus = focus is not None
        refill(self.target, focus.dataset.features.targets if focus else (), self.target.currentText())
        self.target.setVisible(self.target.count() > 1)
        self._offer_outputs(focus)
        self.row.clear()
        self._refresh()

    def _offer_outputs(self, run: Run | None) -> None:
        applies = bool(run and len(run.evaluation.scores) == 2 and classes_of(run).exact)
        if not applies and self.tabs.currentWidget() is self.pages["Outputs"]:
            self.tabs.setCurrentWidget(self.pages["Fit"])
        self.tabs.setTabVisible(self.tabs.indexOf(self.pages["Outputs"]), applies)

    def _refresh(self) -> None:
        shown, target = self.shown(), max(self.target.currentIndex(), 0)
        finished = None if self._workspace.workers.training else self._workspace.runs.focus
        self.fit.take(finished, target)
        self.working_point.take(finished)
        if shown and shown[0].history.curves:
            self.pages["λ"].arrange(shown, "This method makes no search for λ, so there is none to show.")
            self.pages["Training"].arrange(shown, "")
            self.pages["Fit"].arrange(shown, "")
        else:
            self.pages["λ"].arrange([], "Training shows here how λ is chosen.")
            self.pages["Fit"].arrange([], "A trained run shows here how well it predicts.")
        self._write_summary()
        self._redraw()

    def _redraw(self) -> None:
        run, place = self._workspace.runs.focus, self.fit.place
        trained_on = run and place is not None and place < len(run.dataset.rows)
        self.inputs.take(run, max(self.target.currentIndex(), 0), place if trained_on else None)
        page = self.tabs.currentWidget()
        places = page.places if isinstance(page, PlotPage) else []
        self.stale = [place for place in places if place.views or not place.isHidden()]
        self._timer.start()

    def _redraw_one(self) -> None:
        job, now = self._workspace.workers.training, time.monotonic()
        if job and not self.stale and job.progress is not self._drawn_progress and now >= self._next_drawing:
            self._drawn_progress = job.progress
            self._next_drawing = now + min(LIVE_GAP * (now - self._began), LONGEST_GAP)
            self._refresh()
        if self.stale:
            shown = self.shown()
            self.stale.pop(0).draw([*(self.outputs.apply(self.fit.apply(focus)) for focus in shown[:1]), *shown[1:]])
        elif not job:
            self._timer.stop()

    def _write_summary(self) -> None:
        workspace, job = self._workspace, self._workspace.workers.training
        run = None if job else workspace.runs.focus
        target = max(self.target.currentIndex(), 0)
        if run and (run, target) == self._summed_up:  # which takes long for many rows
            return
        self._summed_up = run, target
        self.details.take(run)
        self.pages["λ"].details.say(typeset(f"{choice_of(run)} {summary.ending(run)}") if run else "")
        if job:
            self.summary.say("Paused" if workspace.workers.paused else "Training…", _stage(job.progress))
        elif run:
            _, baselines, basis = summary.verdicts(run)[target]
            remedied = [(text, self.remedy_for(note, run)) for note, text in doubts(run)]
            self.summary.show_verdict(verdict(run, target), f"{basis} For comparison, {baselines}.", remedied)
        elif obstacle := (workspace.recipe.fault and workspace.recipe.obstacle) or workspace.obstacle:
            self.summary.say("Cannot train yet", obstacle)
        elif source := workspace.source:
            recipe = source.table.recipe.settings
            self.summary.say("Ready to train", READY + JOIN_HINT * (recipe.row_per == "file" and not recipe.join))
        else:
            self.summary.say("", "")
        self.summary.offer(self._resume, bool(run and unfinished(run)))
        self.summary.offer(self._refit, bool(run and run.can_refit))

    def _offer_training(self, log_lambda: float) -> None:
        run = next((each.run for each in self.shown() if each.history.trace), None)
        if run and not self._workspace.workers.training:
            lambda_ = min(float(f"{10 ** min(log_lambda, 300):.2g}"), ALL_SETTINGS["lambda_"].high or 0)
            self.offer.clear()
            action = self.offer.addAction(typeset(f"Train at λ = {lambda_:g}"))
            action.triggered.connect(lambda: self.training_asked.emit(run, lambda_))
            self.offer.popup(QCursor.pos())
