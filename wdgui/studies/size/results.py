"""What the study is asked of, and what it finds at each size."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.data.dataset import Dataset
from wdgui.session import table_keys
from wdgui.settings import RegularizationSettings, Settings
from wdgui.studies.confidence import IntervalEstimate, mean

METHODS = {"early_stopping": "early stopping", "weight_decay": "weight decay"}
HIDDEN = (16,)


@dataclass(frozen=True)
class SizePreset:
    """All that decides the results. `tables` are the keys of the data, which the study does not keep."""

    subject: str
    tables: tuple[str, ...]
    settings: Settings

    @classmethod
    def of(cls, dataset: Dataset, settings: Settings) -> "SizePreset":
        subject = f"{', '.join(dataset.features.targets)} from {dataset.table.source}"
        return cls(subject, table_keys(dataset), studied(settings))


def studied(settings: Settings) -> Settings:
    """Return the settings as the study takes them: with one size of network, and with methods of its own."""
    model = replace(settings.model, hidden=settings.model.hidden or HIDDEN)
    patience = RegularizationSettings(patience=settings.regularization.patience)
    return replace(settings, model=model, regularization=patience)


@dataclass(frozen=True, eq=False)
class SizeResult:
    """The errors are mean squared errors of the scaled targets, one for each repeat, on its validation rows."""

    rows: int  # the mean over the repeats
    early_stopping: np.ndarray
    weight_decay: np.ndarray
    log_lambda: np.ndarray
    error_scale: float
    error_unit: str
    protocol: str  # in words
    largest: bool

    def rmse(self, method: str) -> IntervalEstimate:
        return mean(getattr(self, method)).root(times=self.error_scale)


@dataclass(frozen=True, eq=False)
class SizeStudy:
    preset: SizePreset
    results: tuple[SizeResult, ...] = ()

    @property
    def name(self) -> str:
        return f"size ({self.preset.subject})"

    @property
    def complete(self) -> bool:
        return any(result.largest for result in self.results)
