"""The Inputs tab: the importance or the contour map on the left, and the profiler on the right."""

from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from wdgui.analysis.importance import Importance, importance
from wdgui.gui.controls.building import button, holding, narrow_list, refill, split, vbox
from wdgui.gui.controls.labels import Caption, Text, tip
from wdgui.gui.plotting.view import PlotView
from wdgui.gui.state.workers import BackgroundJob, LatestJob, Workers
from wdgui.gui.tabs.contours import ContourPage
from wdgui.gui.tabs.profiler import PAGE, Profiler
from wdgui.plots.runs.catalogue import target_plots
from wdgui.plots.runs.importance import MOST_BARS, along, ranking
from wdgui.plots.runs.input_space import InputSpace
from wdgui.run.record import Run

BANDS = " 95% bands: the inner for the curve, the outer for a new measurement."


class InputsTab(QWidget):
    """Works only while it is in view."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.page = narrow_list("Inputs shown in the profiler", 9)
        self.reset = button("Reset", self._reset, "Put every input back where it started.")
        self.profiler, self.contours = Profiler(workers, self.page, self.reset), ContourPage(workers)
        self.views = QTabWidget(documentMode=True)
        self.note, self.caption, self.hint = Text(), Caption(), Caption()
        self.hint.setContentsMargins(8, 0, 8, 2)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._left, self._along = vbox(self.caption, margins=(4, 4, 4, 2)), vbox(margins=4)
        right = vbox(self.profiler, margins=(4, 2, 4, 0))
        self.views.addTab(holding(self._left), "Importance")
        self.views.addTab(holding(self._along), "Along the waveform")
        self.views.addTab(self.contours, "Contour map")
        self.views.tabBar().setAccessibleName("Beside the profiler")
        self._body = split(self.views, holding(right), sizes=(4000, 6000))
        self._body.setChildrenCollapsible(False)
        self.setLayout(vbox((self.note, 1), (self._body, 1), self.hint, spacing=2))
        self._known: WeakKeyDictionary[Run, Importance] = WeakKeyDictionary()
        self._subject: tuple[Run | None, int | None] = (None, None)
        self._target, self._page_size = 0, PAGE
        self._space: InputSpace | None = None
        self._work = LatestJob(workers)
        self.page.currentIndexChanged.connect(self._turn_page)
        self.profiler.room_changed.connect(self._fill_pages, Qt.ConnectionType.QueuedConnection)
        self.profiler.moved.connect(self.contours.follow)
        self.contours.values_set.connect(self.profiler.move_to)
        self._start()

    @cached_property
    def ranking(self) -> PlotView:
        self._left.insertWidget(0, plot := PlotView(), 2)
        plot.clicked.connect(self._bar_clicked)
        return plot

    @cached_property
    def along(self) -> PlotView:
        self._along.addWidget(plot := PlotView())
        return plot

    def take(self, run: Run | None, target: int, place: int | None = None) -> None:
        """Explain this run. The profiler starts at the row at `place`, or at a typical one."""
        last, self._target = self._target, target
        if (run, place) != self._subject:
            self._subject, self._space = (run, place), None
            self._start()
        elif target != last:
            self._show_target()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._space:
            self._start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._work.drop()

    def _start(self) -> None:
        (run, place), target = self._subject, self._target
        self._work.drop()
        self.profiler.take(None, [])
        self._body.hide()
        self.hint.hide()
        self.note.say("Shuffling the inputs…" if run else "A trained run shows here which inputs matter, and how.")
        if run and self.isVisible():
            known = self._known.get(run)

            def work(job: BackgroundJob) -> tuple[Importance, InputSpace]:
                result = known or importance(run.model, run.dataset, run.evaluation, job.watch)
                return result, InputSpace.of(run, target, place)

            self._work.ask(work, lambda result: self._show(*result))

    def _show(self, result: Importance, space: InputSpace) -> None:
        """The profiler has first the inputs that matter most to any target, so its order suits them all."""
        self._known[space.run], self._space = result, space
        shares = result.rise[: len(space.ranges)] / np.abs(result.rise).max(axis=0).clip(min=np.finfo(float).tiny)
        self._order = np.argsort(-shares.max(axis=1), kind="stable").tolist()
        self.note.say("")
        self._body.show()
        self.caption.say(result.caption)
        bands = BANDS * space.run.model.likelihood.has_intervals
        self.hint.say(f"The profiler started at {space.origin}. Orange: away from the training rows.{bands}")
        numbers = [place for place in self._order if space.ranges[place].is_continuous]
        numbers.sort(key=lambda place: space.ranges[place].two_valued)  # the map starts over the first two
        self.views.setTabVisible(1, bool(result.along))
        self.views.setTabVisible(2, len(numbers) > 1)
        if result.along and len(result.inputs) == 1:  # a lone bar says nothing
            self.views.setCurrentIndex(1)
        self.contours.take(space, numbers)
        refill(self.page, ())
        self._fill_pages()

    def _fill_pages(self) -> None:
        """Offer pages of the size that fits, and stay with the first input on show."""
        if space := self._space:
            on_show = self._page_size * max(self.page.currentIndex(), 0)
            self._page_size = size = self.profiler.page_size(len(space.run.model.features.targets))
            count = len(self._order)
            pages = [f"Inputs {first + 1}–{min(first + size, count)}" for first in range(0, count, size)]
            refill(self.page, pages, pages[on_show // size])
            for page, index in enumerate(self._order[::size]):
                first = self._known[space.run].inputs[index].name
                self.page.setItemData(page, tip(f"From {first}"), Qt.ItemDataRole.ToolTipRole)
            self.page.setVisible(len(pages) > 1)
            self._show_target()

    def _show_target(self) -> None:
        if space := self._space:
            result, name = self._known[space.run], space.run.model.features.targets[self._target]
            self._ranked = result.ranking(self._target)
            if result.along:
                self.along.draw(along(result, self._target, target_plots(space.run.history).rise), result)
            self.contours.output.setCurrentText(name)
            self._turn_page()

    def _turn_page(self) -> None:
        if space := self._space:
            first, whole_pages = self._page_size * self.page.currentIndex(), MOST_BARS // PAGE * PAGE
            self._top_rank = first // whole_pages * whole_pages * (len(self._ranked) > MOST_BARS)
            result, rise = self._known[space.run], target_plots(space.run.history).rise
            self.ranking.draw(ranking(result, self._target, rise, self._top_rank), (result, self._target))
            self.profiler.take(space, self._order[first : first + self._page_size], self._target)

    def _reset(self) -> None:
        self.profiler.take(None, [])
        self._turn_page()

    def _bar_clicked(self, rise: float, bar: float) -> None:
        # A series' hour and weekday have bars, but no place in the profiler.
        is_bar = self._space and 0 <= (rank := self._top_rank + round(bar)) < len(self._ranked)
        if is_bar and self._ranked[rank] in self._order:
            self.page.setCurrentIndex(self._order.index(self._ranked[rank]) // self._page_size)
