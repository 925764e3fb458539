"""For each warning, the step that mends it; or, where only the user can judge, the place to look."""

from collections.abc import Callable
from functools import partial
from typing import Any

from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.shell.commands import Commands
from wdgui.gui.state.columns import INPUT
from wdgui.gui.state.workspace import Workspace
from wdgui.gui.tabs.results import Results
from wdgui.gui.tabs.summary import Remedy
from wdgui.notes import Note
from wdgui.run.record import Run


class Remedies:
    def __init__(self, workspace: Workspace, commands: Commands, sidebar: Sidebar, results: Results) -> None:
        self._workspace, self._commands, self._sidebar, self._results = workspace, commands, sidebar, results

    def __call__(self, note: Note, run: Run) -> Remedy:
        values, results = note.values, self._results
        match note.code:
            case "dependent_rows":
                return self._retraining("Train with a fair test", split="auto")
            case "few_test_groups":
                return self._retraining("Test on each group", split="each-group")
            case "files_shared" if values["is_target"]:
                return Remedy("Open more files…", self._commands.open.trigger)
            case "files_shared":
                return self._retraining("Test on whole files", group=values["column"])
            case "possible_copy":
                untick = partial(self._workspace.settings.columns.tick, [values["column"]], INPUT, False)
                return Remedy("Train without it", partial(self._train_after, untick))
            case "suspect_values" if not values.get("test_file"):
                return self._showing("Show suspect values", "Data", results.data.show_suspects)
            case "wild_readings":
                return self._showing("Show the worst row", "Fit", results.fit.next.click)
            case "no_better_than_baseline" if values.get("held_out") is None:
                return self._for_a_poor_fit(values["baseline"], run)
            case "false_rate_unsupported" | "false_rate_missed":
                return self._showing("Change the rate", "Fit", results.working_point.false_rate.setFocus)
            case "low_coverage" | "no_better_than_baseline":  # the test rows may differ from the training rows
                return self._showing("Show where it fails", "Fit", results.fit.show_in_order)
            case "shared_rows":
                return Remedy("Change the test file", partial(self._sidebar.point_to, "test"))
            case "last_row_may_be_cut" | "file_open_for_writing":
                return self._showing("Read it again", "Data", self._read_again)
        return self._showing("Show the data", "Data")

    def _read_again(self) -> None:
        """A session's table is not tied to its file, which the user then has to pick."""
        if self._workspace.reading.origin:
            self._workspace.read_again()
        else:
            self._commands.open.trigger()

    def _for_a_poor_fit(self, baseline: str, run: Run) -> Remedy:
        if not run.settings.regularization.traits.chooses_all:
            return self._retraining("Train with Auto", method="auto", lambda_=None)
        if baseline == "last_value":
            return Remedy("Change the lags", partial(self._sidebar.point_to, "lags"))
        if baseline != "line":
            return Remedy("Choose other inputs", partial(self._sidebar.point_to, "inputs"))
        return self._showing("Show the residuals", "Fit")

    def _retraining(self, label: str, **settings: Any) -> Remedy:
        return Remedy(label, partial(self._train_after, partial(self._workspace.settings.assign, **settings)))

    def _train_after(self, change: Callable[[], object]) -> None:
        change()
        self._commands.train.trigger()

    def _showing(self, label: str, tab: str, then: Callable[[], object] = lambda: None) -> Remedy:
        def show() -> None:
            self._results.turn_to(tab)
            then()

        return Remedy(label, show)
