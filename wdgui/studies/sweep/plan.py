"""A sweep's trials, each checked as far as can be before any of them trains."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from threading import Event
from typing import Any

from wdgui.data.dataset import Dataset, prepare
from wdgui.errors import Cancelled, UserError
from wdgui.jobs import Job
from wdgui.methods.sizes import COMMITTEE
from wdgui.run.history import Progress
from wdgui.settings import DatasetSettings, Settings
from wdgui.studies.sweep.variations import MOST_JOBS, Variation, word_for, written
from wdgui.tables.readers import read_like
from wdgui.tables.table import Table
from wdgui.training.fitting import Fitting

Preparer = Callable[[DatasetSettings], Dataset]


@dataclass(frozen=True, eq=False)
class Trial:
    number: int  # from 1
    data: str  # the table, as the user named it
    values: dict[str, Any]  # of the varied settings, by their words
    settings: Settings
    dataset: Dataset

    @property
    def name(self) -> str:
        """Return the name of its run. A session numbers namesakes, which a number at the end would confuse."""
        return f"{label(dict(sorted(self.values.items())))} ({self.dataset.table.source})".replace("/", "∕").strip()


@dataclass(frozen=True)
class Combination:
    values: dict[str, Any]
    settings: Settings


def label(values: Mapping[str, Any]) -> str:
    return " ".join(f"{word}={written(value)}" for word, value in values.items())


def combinations(common: Mapping[str, Any], variations: Sequence[Variation], tables: int) -> list[Combination]:
    """Return the settings of each run on a table. A varied setting replaces the common one."""
    names, words = [each.setting.name for each in variations], [word_for(each.setting) for each in variations]
    for word in words:
        if words.count(word) > 1:
            raise UserError(f"{word} is varied twice; give all its values in one list.")
    if (count := tables * math.prod(len(each.values) for each in variations)) > MOST_JOBS:
        raise UserError(f"This sweep has {count:,} runs, and the limit is {MOST_JOBS}; use fewer values or tables.")
    found = []
    for values in product(*(each.values for each in variations)):
        varied = dict(zip(words, values, strict=True))
        try:
            found.append(Combination(varied, Settings.of(**{**common, **dict(zip(names, values, strict=True))})))
        except UserError as error:
            raise _refusal(label(varied), error) from error
    return found


def not_also_fixed(given: Mapping[str, Any], variations: Sequence[Variation]) -> None:
    for each in variations:
        if given.get(each.setting.name) is not None:
            raise UserError(f"{word_for(each.setting)} is both given and varied; leave out one of them.")


def preparer(table: Table, test: Table | None = None) -> Preparer:
    """Return what makes a table's datasets. Without a `test` table, the settings' test files are read, each once."""
    tests = cache(lambda path: test or read_like(path, table.reading))
    return lambda settings: prepare(table, settings, tests(settings.test) if settings.test else None)


def trials(tables: Mapping[str, Preparer], wanted: Sequence[Combination], stop: Event) -> Job[list[Trial]]:
    """Prepare the datasets, which trials share where they can, and refuse a trial that could not start."""
    found: list[Trial] = []
    for data, prepared in tables.items():
        dataset_for = cache(prepared)
        for each in wanted:
            yield Progress("Checking the combinations", 0)
            if stop.is_set():
                raise Cancelled
            try:
                dataset = dataset_for(each.settings.dataset)
                found.append(Trial(len(found) + 1, data, each.values, each.settings, dataset))
                check_size(found[-1], stop)
            except UserError as error:
                raise _refusal(f"{label(each.values)} on {data}", error) from error
    return found


def check_size(trial: Trial, stop: Event) -> None:
    """Ask about a population that the method is sure to need. Its scaling and waveform steps are checked on the way."""
    settings, networks = trial.settings, trial.settings.regularization.networks or COMMITTEE
    dataset, method = replace(trial.dataset), settings.regularization.traits  # the copy takes its caches with it
    trainer = Fitting(dataset, ~dataset.test, settings, stop).trainer
    if not method.chooses_all:
        trainer.optimizer_for(int(min(networks, method.most_networks)) * method.lambdas)
    elif settings.model.hidden:
        trainer.optimizer_for(1)


def _refusal(where: str, error: UserError) -> UserError:
    return UserError(f"With {where.strip()}: {error}" if where else str(error), error.setting)
