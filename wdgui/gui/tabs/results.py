"""The centre of the window: the headline, and the tabs of plots."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QComboBox, QMenu, QTabWidget, QToolButton, QWidget

from wdgui.gui.controls.building import configured, hbox, hidden, refill, timer, vbox
from wdgui.gui.controls.labels import Alert, Text, tip, without_flags
from wdgui.gui.controls.tab_order import order_tabs
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.data.tab import DataView
from wdgui.gui.tabs.fit import FitTools
from wdgui.gui.tabs.inputs import InputsTab
from wdgui.gui.tabs.pages import EXPLANATION, OutputControls, PlotPage, PlotSlot
from wdgui.gui.tabs.row import RowView
from wdgui.gui.tabs.working_point import WorkingPointControls
from wdgui.plots.colours import run_colour
from wdgui.plots.runs.shown import Shown
from wdgui.run.continuing import unfinished
from wdgui.run.record import Run
from wdgui.settings import ALL_SETTINGS
from wdgui.text import summary, treatment
from wdgui.text.choice import choice_of
from wdgui.text.notes import run_warnings

TABS: dict[str, list[list[tuple[str, ...]]]] = {  # rows of places, each with the plots that it may hold
    "Training": [[("errors",), ("trace", "gamma", "estimates")], [("weights",), ("confusion", "agreement")]],
    "λ": [[("trace",)], [("gamma",), ("evidence",)], [("lambda1",), ("lambda2",)]],
    "Fit": [
        [("confusion", "agreement"), ("roc", "residuals")],
        [
            ("threshold", "probabilities", "course", "levels", "histogram"),
            ("efficiency", "pulls", "resolution"),
            ("curve_map",),
        ],
    ],
    "Outputs": [[("outputs",)]],
}
JOIN_HINT = "\nIs the value to predict in a workbook or another table? Drop that here, and it is joined to these files."
LONGEST_HEADLINE = 78  # characters that fit in one line on a small screen
LONG_RUN = 10_000  # epochs; the stages of a shorter run pass too quickly to count them
REDRAW_MS = 25  # one plot each time, so that no turn of the event loop is long


def _how_it_ended(run: Run) -> str:
    """Auto's networks and epochs are its own affair, and are left to the tooltip unless it was stopped."""
    if run.settings.regularization.traits.chooses_all and not run.training.cut_short:
        return ""
    return f"{summary.ending(run)} Press Continue to train on." if unfinished(run) else summary.ending(run)


class Results(QWidget):
    training_asked = Signal(object, float)  # a run, and the λ at which to train its network

    def __init__(self, workspace: Workspace, refit: QAction) -> None:
        super().__init__()
        self._workspace = workspace
        self.headline, self.details = Text(scale=1.35, bold=True), Text()
        self.warnings = Alert()
        self.details.setMinimumHeight(2 * self.details.fontMetrics().lineSpacing())
        self.details.setAlignment(Qt.AlignmentFlag.AlignTop)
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
        self._offer_outputs(0)
        self.tabs.setCurrentIndex(1)
        self.refit = hidden(QToolButton())
        self.refit.setDefaultAction(refit)
        self.refit.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        refit.enabledChanged.connect(self.refit.setVisible)
        self.row.setFixedWidth(230)
        top, beside = hbox((self.headline, 1), self.refit), hbox((self.tabs, 1), self.row)
        self.setLayout(vbox(top, self.warnings, self.details, (beside, 1), margins=(4, 6, 6, 0)))

        self.offer = QMenu(self)
        self.stale: list[PlotSlot] = []
        self._drawn_progress: object = None
        self._timer = timer(self, REDRAW_MS, self._redraw_one)
        workspace.runs.changed.connect(self._runs_changed)
        workspace.workers.changed.connect(self._timer.start)
        workspace.workers.changed.connect(self._write_headline)
        workspace.source_opened.connect(lambda _: self._write_headline())
        workspace.obstacle_changed.connect(self._write_headline)
        workspace.recipe.changed.connect(self._write_headline)
        self.tabs.currentChanged.connect(self._refresh)
        self.fit.changed.connect(self._redraw)
        self.outputs.changed.connect(self._redraw)
        self.target.currentIndexChanged.connect(self._refresh)
        self._refresh()

    @property
    def plots(self) -> dict[str, list[PlotView]]:
        """Return, by tab, the view that is now in each place, building any that has not been needed."""
        return {title: [place.view for place in page.places] for title, page in self.pages.items()}

    def _adopt(self, name: str, view: PlotView) -> None:
        view.row_picked.connect(self.row.show_row)
        if name in ("agreement", "residuals", "course", "curve_map"):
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
        refill(self.target, focus.dataset.features.targets if focus else (), self.target.currentText())
        self.target.setVisible(self.target.count() > 1)
        self._offer_outputs(self.target.count())
        self.row.clear()
        self._refresh()

    def _offer_outputs(self, targets: int) -> None:
        if targets != 2 and self.tabs.currentWidget() is self.pages["Outputs"]:
            self.tabs.setCurrentWidget(self.pages["Fit"])
        self.tabs.setTabVisible(self.tabs.indexOf(self.pages["Outputs"]), targets == 2)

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
        self._write_headline()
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
        job = self._workspace.workers.training
        if job and not self.stale and job.progress is not self._drawn_progress:
            self._drawn_progress = job.progress
            self._refresh()
        if self.stale:
            shown = self.shown()
            self.stale.pop(0).draw([*(self.outputs.apply(self.fit.apply(focus)) for focus in shown[:1]), *shown[1:]])
        elif not job:
            self._timer.stop()

    def _write_headline(self) -> None:
        run = self._workspace.runs.focus
        self.details.setToolTip(tip(summary.ending(run)) if run and not self._workspace.workers.training else "")
        warnings = run_warnings(run) if run and not self._workspace.workers.training else []
        self.warnings.say("\n".join(f"⚠ {without_flags(warning.text)}" for warning in warnings))
        if job := self._workspace.workers.training:
            self.headline.say("Paused" if self._workspace.workers.paused else "Training…")
            epoch = max(
                (int(last) for curve in job.progress.history.curves[-1:] for last in curve.epochs[-1:]), default=0
            )
            self.details.say(f"{job.progress.stage}, epoch {epoch:,}" if epoch >= LONG_RUN else job.progress.stage)
        elif run:
            title, baselines, basis = summary.verdicts(run)[self.target.currentIndex()]
            choices = without_flags(" ".join([*treatment.in_words(run), choice_of(run)]))
            if len(title + baselines) <= LONGEST_HEADLINE:
                title = f"{title}    ({baselines})"
            else:
                basis = f"{basis} For comparison, {baselines}."
            self.headline.say(title)
            self.details.say("\n".join(filter(None, (basis, choices, _how_it_ended(run)))))
        elif obstacle := (self._workspace.recipe.fault and self._workspace.recipe.obstacle) or self._workspace.obstacle:
            self.headline.say("Cannot train yet")
            self.details.say(obstacle)
        elif source := self._workspace.source:
            recipe = source.table.recipe.settings
            joinable = recipe.row_per == "file" and not recipe.join
            self.headline.say("Ready to train")
            self.details.say(f"Check the target and the inputs on the left, then press Train.{JOIN_HINT * joinable}")

    def _offer_training(self, log_lambda: float) -> None:
        run = next((each.run for each in self.shown() if each.history.trace), None)
        if run and not self._workspace.workers.training:
            lambda_ = min(float(f"{10 ** min(log_lambda, 300):.2g}"), ALL_SETTINGS["lambda_"].high or 0)
            self.offer.clear()
            action = self.offer.addAction(f"Train at λ = {summary.power_of_ten(lambda_)} ({lambda_:g})")
            action.triggered.connect(lambda: self.training_asked.emit(run, lambda_))
            self.offer.popup(QCursor.pos())
