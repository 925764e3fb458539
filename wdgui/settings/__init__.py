"""Every setting, declared once. The panels, the command's flags, the session and the manual read it here."""

from dataclasses import dataclass, field
from typing import Any

from wdgui.errors import UserError
from wdgui.settings.dataset import DatasetSettings
from wdgui.settings.declaration import Setting, declarations
from wdgui.settings.model import ModelSettings
from wdgui.settings.offers import METHODS, OPTIMIZERS
from wdgui.settings.reading import ReadingSettings
from wdgui.settings.recipe import RecipeSettings
from wdgui.settings.regularization import RegularizationSettings
from wdgui.settings.waveform import WaveformSettings

__all__ = [
    "ALL_SETTINGS",
    "METHODS",
    "OPTIMIZERS",
    "SECTIONS",
    "DatasetSettings",
    "ModelSettings",
    "ReadingSettings",
    "RecipeSettings",
    "RegularizationSettings",
    "Setting",
    "Settings",
    "WaveformSettings",
    "declarations",
]

SECTIONS = (DatasetSettings, ModelSettings, RegularizationSettings, WaveformSettings)
ALL_SETTINGS = {setting.name: setting for section in SECTIONS for setting in declarations(section)}


@dataclass(frozen=True)
class Settings:
    """All that decides a run, apart from the data."""

    dataset: DatasetSettings = field(default_factory=DatasetSettings)
    model: ModelSettings = field(default_factory=ModelSettings)
    regularization: RegularizationSettings = field(default_factory=RegularizationSettings)
    waveform: WaveformSettings = field(default_factory=WaveformSettings)

    def __post_init__(self) -> None:
        method = self.regularization.traits
        if method.optimizer and self.model.chosen_optimizer not in (None, method.optimizer):
            raise UserError(
                f"{method.label} needs the curvature that {method.optimizer.label} computes; "
                f"choose that Optimizer (--optimizer {method.optimizer.name}), or another method.",
                "optimizer",
            )

    @classmethod
    def of(cls, **values: Any) -> "Settings":
        """Sort named values, such as `target="y", hidden=8`, into their sections."""
        for name in values.keys() - ALL_SETTINGS.keys():
            raise UserError(f'There is no setting "{name}"; there are {", ".join(ALL_SETTINGS)}.')
        sections: list[Any] = [
            section(**{s.name: values[s.name] for s in declarations(section) if s.name in values})
            for section in SECTIONS
        ]
        return cls(*sections)

    def values(self) -> dict[str, Any]:
        """Return what `of` takes."""
        return {name: value for section in vars(self).values() for name, value in vars(section).items()}
