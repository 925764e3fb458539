"""Compare methods: the sweep over every method that applies to one dataset."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import Any

from wdgui.data.dataset import Dataset
from wdgui.errors import UserError
from wdgui.jobs import Job
from wdgui.run.history import Progress
from wdgui.settings import METHODS, RegularizationSettings, Settings, declarations
from wdgui.settings.offers import Method
from wdgui.studies.executors import JobExecutor
from wdgui.studies.sweep.comparison import Comparison
from wdgui.studies.sweep.job import Sweep
from wdgui.studies.sweep.plan import Trial, check_size
from wdgui.studies.sweep.results import RankedTrial


class MethodSweep:
    """`comparison` holds the methods that have ended, also where the job as a whole then fails."""

    def __init__(self, given: Mapping[str, Any], out: str | Path | None = None) -> None:
        """Each method gets those of the `given` settings that it takes."""
        own = {each.name for each in declarations(RegularizationSettings)}
        self.common = Settings.of(**{name: value for name, value in given.items() if name not in own})
        self.comparison, self.planned = Comparison(), 0
        self._regularizations = [_regularization(method, given) for method in METHODS.values()]
        self._out = out

    def run(self, dataset: Dataset, executor: JobExecutor, stop: Event) -> Job[Comparison]:
        yield Progress("Starting", 0)
        trials, refusals = self.trials(dataset, stop)
        self.planned = len(trials)

        def compare(ended: tuple[RankedTrial, ...]) -> None:
            failures = {row.trial.values["method"]: row.failure for row in ended if not row.run}
            self.comparison = Comparison.of([row.run for row in ended if row.run], refusals | failures)

        rows = yield from Sweep(trials, self._out, compare).run(executor, stop)
        if not (self.comparison.runs or stop.is_set()):
            raise UserError(f"Every method failed. The first: {rows[0].failure}")
        return self.comparison

    def trials(self, dataset: Dataset, stop: Event) -> tuple[list[Trial], dict[str, str]]:
        """Return a trial of each method that applies, and why each other does not. If none applies, refuse."""
        trials: list[Trial] = []
        refusals: dict[str, UserError] = {}
        for regularization in self._regularizations:
            try:
                settings = replace(self.common, regularization=regularization)
                trial = Trial(
                    len(trials) + 1, dataset.table.source, {"method": regularization.method}, settings, dataset
                )
                check_size(trial, stop)
                trials.append(trial)
            except UserError as error:
                refusals[regularization.method] = error
        if not trials:
            raise next(iter(refusals.values()))
        return trials, {name: str(error) for name, error in refusals.items()}


def _regularization(method: Method, given: Mapping[str, Any]) -> RegularizationSettings:
    """A given λ is for Fixed λ alone, since the others are compared by the λ that they choose."""
    names = {each.name for each in declarations(RegularizationSettings) if each.applies_to(method.name)} - {"method"}
    names -= {"lambda_"} if method.heeds_validation else set()
    return RegularizationSettings(method.name, **{name: given[name] for name in names & given.keys()})
