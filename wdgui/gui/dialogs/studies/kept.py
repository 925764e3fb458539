"""The window of a study that sessions keep. It shows what is kept for its choices, and Start goes on from there."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from wdgui import session
from wdgui.errors import UserError
from wdgui.gui.controls.actions import ask_for_session
from wdgui.gui.controls.building import button
from wdgui.gui.controls.labels import Caption, allow, without_flags
from wdgui.gui.dialogs.studies.window import FigureTabs, StudyWindow
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import BackgroundJob
from wdgui.jobs import Job
from wdgui.report.study import StudyReport
from wdgui.run.history import History
from wdgui.studies import kept
from wdgui.studies.parts import Part, StudyProgress

SESSION_PURPOSE = "Keep the study in a session of its own, or show and go on with the one that a session holds"


class KeptStudyWindow(StudyWindow):
    """A subclass lays out its views, and then calls `begin`. `study` is the one on show."""

    def __init__(self, title: str, presets: Mapping[str, Any]) -> None:
        super().__init__(title, presets)
        self.path: Path | None = None
        self.study: Any = None
        self._latest = StudyProgress("", 0)
        self.tabs, self.keeping = FigureTabs(self.draw), Caption()
        self.session = button("S&ession…", self._choose_session, SESSION_PURPOSE)
        self.body.addWidget(self.keeping)

    def chosen(self) -> Any:
        """Return the study that the controls ask for, without results."""
        raise NotImplementedError

    def choose(self, study: Any) -> None:
        """Set the controls to those of a study."""
        self.preset.setCurrentText(study.preset.name)

    def work(self, begun: Any, path: Path | None) -> Part[tuple[Any, ...]]:
        raise NotImplementedError

    def report_of(self) -> Callable[[], StudyReport]:
        raise NotImplementedError

    def write(self) -> None:
        """Fill in the tables and sentences from `study`."""
        raise NotImplementedError

    def draw(self, view: PlotView) -> None:
        raise NotImplementedError

    def shows_part(self, part: str) -> bool:
        """Tell whether the figures show this part while it trains."""
        raise NotImplementedError

    def begin(self) -> None:
        self.bar.addWidget(self.session)
        self.add_export()
        self.preset.currentTextChanged.connect(self.show_chosen)
        self.show_chosen()

    def opened(self) -> None:
        """Show a study that the main window's session has brought, even if it is of other choices."""
        own = [study for study in self.kept.values() if type(study) is type(self.study)]
        if own and not self.job:
            if self.chosen().name not in self.kept:
                self.choose(own[-1])
            self.show_chosen()

    def show_chosen(self) -> None:
        asked = self.chosen()
        found = self.kept.get(asked.name)
        self.description.say(without_flags(asked.preset.describe()))
        self._show(found if found and found.preset == asked.preset else asked)

    def live(self, part: str) -> History:
        return self._latest.history if self._latest.part == part else History()

    def report(self) -> Callable[[], StudyReport]:
        if not self.study.results:
            raise UserError("There are no results to export yet; press Start.")
        return self.report_of()

    def steps(self, preset: Any) -> Part[tuple[Any, ...]]:
        """A complete study runs anew, unless its own session is to show it."""
        path, shown = self.path, self.study
        begun = self.chosen() if shown.complete else shown

        def run_and_keep(stop: Event) -> Job[tuple[Any, ...]]:
            study = kept.furthest(begun, path)
            study = replace(study, results=(yield from self.work(study, path)(stop)))
            if path:
                yield StudyProgress("Saving", 1, finished=study.results)
                kept.save(path, study)
            return study.results

        return run_and_keep

    def present(self, progress: StudyProgress, preset: Any) -> None:
        self._latest, ended = progress, self.job is None
        allow(self.session, self.why_fixed, SESSION_PURPOSE)
        if ended and not progress.finished:  # it failed or was stopped at once, so what was kept still holds
            self.show_chosen()
        elif ended or (progress.part and progress.finished != self.study.results):
            self._show(replace(self.study, results=progress.finished))
        elif self.shows_part(progress.part) and not self.tabs.stale:
            self.tabs.refresh()
        if ended:
            self._keep(self.study)

    def _show(self, study: Any) -> None:
        self.study = study
        self.write()
        self.tabs.refresh()

    def _keep(self, study: Any) -> None:
        """Hand a study to the main window's next Save, unless that has one that came further."""
        earlier = self.kept.get(study.name)
        if study.results and len(study.results) >= len(earlier.results if earlier else ()):
            self.kept[study.name] = study

    def _choose_session(self) -> None:
        title = "Keep the study in a session (an existing one is continued)"
        path, shown = ask_for_session(self, title, self.path or Path(f"{self.study.name.split()[0]}.h5")), self.study
        if not path:
            return

        def exchange(_: BackgroundJob) -> list[Any]:
            if not session.is_session(path):
                session.check_target(path)
            kept.save(path, shown)
            return list(kept.load(path).values()) if session.is_session(path) else []

        def done(studies: list[Any]) -> None:
            self.path = path
            self.keeping.say(f"The study is kept in {path}.")
            for study in studies:
                self._keep(study)
            self.kept_changed.emit()
            self.opened()

        self.export.job_bar.start(f"Opening {path.name}…", exchange, done)
