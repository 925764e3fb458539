"""The Inputs tab: the ranking on the left, and the profiler on the right."""

from functools import cached_property
from weakref import WeakKeyDictionary

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from wdgui.analysis.importance import Importance, importance
from wdgui.gui.controls.building import button, hbox, holding, narrow_list, refill, split, vbox
from wdgui.gui.controls.labels import Text
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import BackgroundJob, LatestJob, Workers
from wdgui.gui.tabs.profiler import PAGE, Profiler
from wdgui.plots.labels import elided
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.importance import MOST_BARS, along, ranking
from wdgui.plots.runs.input_space import InputSpace
from wdgui.run.record import Run


class InputsTab(QWidget):
    """Works only while it is in view."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.profiler = Profiler(workers)
        self.note, self.caption, self.hint = Text(), Text(scale=0.9), Text(scale=0.9)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.page = narrow_list("Inputs shown in the profiler", 12)
        self.reset = button("Reset", self._reset, "Put every input back where it started.")
        self._left = vbox(self.caption, margins=(4, 4, 4, 2))
        right = vbox((self.profiler, 1), hbox((self.hint, 1), self.page, self.reset), margins=(4, 4, 4, 2))
        self._body = split(holding(self._left), holding(right), sizes=(3600, 6400))
        self._body.setChildrenCollapsible(False)
        self.setLayout(vbox((self.note, 1), (self._body, 1)))
        self._known: WeakKeyDictionary[Run, Importance] = WeakKeyDictionary()
        self._subject: tuple[Run | None, int, int | None] = (None, 0, None)
        self._space: InputSpace | None = None
        self._work = LatestJob(workers)
        self.page.currentIndexChanged.connect(self._turn_page)
        self._start()

    @cached_property
    def ranking(self) -> PlotView:
        self._left.insertWidget(0, plot := PlotView(), 2)
        plot.clicked.connect(self._bar_clicked)
        return plot

    @cached_property
    def along(self) -> PlotView:
        self._left.insertWidget(self._left.indexOf(self.caption), plot := PlotView(), 3)
        return plot

    def take(self, run: Run | None, target: int, place: int | None = None) -> None:
        """Explain this run. The profiler starts at the row at `place`, or at a typical one."""
        if (run, target, place) != self._subject:
            self._subject, self._space = (run, target, place), None
            self._start()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._space:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._work.drop()

    def _start(self) -> None:
        run, target, place = self._subject
        self._work.drop()
        self.profiler.take(None, [])
        self._body.hide()
        self.note.say("Shuffling the inputs…" if run else "A trained run shows here which inputs matter, and how.")
        if run and self.isVisible():
            known = self._known.get(run)

            def work(job: BackgroundJob) -> tuple[Importance, InputSpace]:
                result = known or importance(run.model, run.dataset, run.evaluation, job.watch)
                return result, InputSpace.of(run, target, place)

            self._work.ask(work, lambda result: self._show(*result))

    def _show(self, result: Importance, space: InputSpace) -> None:
        self._known[space.run], self._space, self._ranked = result, space, result.ranking(space.target)
        self.note.say("")
        self._body.show()
        self.caption.say(result.caption)
        self.hint.say(f"Started at {space.origin}. Shaded: away from the training rows.")
        self.along.setVisible(bool(result.along))
        self.along.draw(along(result, space.target, target_plots(space.run.history).rise), result)
        names = [elided(result.inputs[index].name, 12) for index in self._ranked]
        firsts = range(0, len(names), PAGE)
        refill(self.page, (f"{first + 1}–{min(first + PAGE, len(names))}: {names[first]}, …" for first in firsts))
        self.page.setVisible(self.page.count() > 1)
        self._turn_page()

    def _turn_page(self) -> None:
        if space := self._space:
            first, whole_pages = PAGE * self.page.currentIndex(), MOST_BARS // PAGE * PAGE
            self._top_rank = first // whole_pages * whole_pages * (len(self._ranked) > MOST_BARS)
            result, rise = self._known[space.run], target_plots(space.run.history).rise
            self.ranking.draw(ranking(result, space.target, rise, self._top_rank), (result, space.target))
            self.profiler.take(space, self._ranked[first : first + PAGE])

    def _reset(self) -> None:
        self.profiler.take(None, [])
        self._turn_page()

    def _bar_clicked(self, rise: float, bar: float) -> None:
        if self._space and 0 <= (rank := self._top_rank + round(bar)) < len(self._ranked):
            self.page.setCurrentIndex(rank // PAGE)
