"""The steps of one waveform, with what they learn from the training curves."""

from dataclasses import dataclass, replace

import numpy as np

from wdgui.errors import UserError
from wdgui.model.transforms import shaping
from wdgui.settings import WaveformSettings

MOST_VALUES = 4_000_000  # of the curves that the steps learn from
FEWEST_CURVES = 500
LEAST_VARIANCE = 1e-13  # of a component, over the first one's: below it lies rounding


@dataclass(frozen=True, eq=False)
class WaveformSteps:
    settings: WaveformSettings
    polarity: float = 1.0  # −1 for pulses that go down
    anchor: float = 0.0  # the sample that pulses are aligned on
    centre: np.ndarray | None = None  # [samples]: the mean of the shaped curves
    projection: np.ndarray | None = None  # [samples, components]

    @classmethod
    def fitted(cls, curves: np.ndarray, settings: WaveformSettings) -> "WaveformSteps":
        """Learn from training curves, [rows, samples], or say which setting does not suit them."""
        _check(settings, curves.shape[1])
        curves = curves[:: max(1, len(curves) // max(MOST_VALUES // curves.shape[1], FEWEST_CURVES))].astype(float)
        steps = cls(settings)
        if settings.align != "none":
            steps = replace(steps, polarity=polarity_of(curves))
            steps = replace(steps, anchor=float(np.median(steps._places(curves))))
        if settings.components:
            shaped = steps.shaped(curves)
            centre = shaped.mean(axis=0)
            axes, deviations = principal_axes(shaped - centre, settings.components)
            steps = replace(steps, centre=centre, projection=axes / deviations)
        return steps

    @property
    def nonlinear(self) -> tuple[str, ...]:
        """Return the names of the steps that no matrix can stand for."""
        return tuple(name for name in ("align", "normalise") if getattr(self.settings, name) != "none")

    def shaped(self, curves: np.ndarray) -> np.ndarray:
        """Take the curves through every step but the components."""
        settings = self.settings
        if settings.baseline:
            curves = shaping.without_baseline(curves, settings.baseline)
        if settings.align != "none":
            curves = shaping.shifted(curves, self._places(curves) - self.anchor)
        if settings.crop:
            curves = curves[:, settings.crop[0] : settings.crop[1] + 1]
        if settings.downsample > 1:
            curves = shaping.downsampled(curves, settings.downsample)
        if settings.normalise != "none":
            curves = shaping.normalised(curves, settings.normalise)
        return shaping.filtered(curves, settings.smooth, settings.derivative)

    def apply(self, curves: np.ndarray) -> np.ndarray:
        shaped = self.shaped(curves)
        return shaped if self.projection is None else (shaped - self.centre) @ self.projection

    def _places(self, curves: np.ndarray) -> np.ndarray:
        heights = self.polarity * shaping.without_baseline(curves, max(self.settings.baseline, 1))
        if self.settings.align == "peak":
            return shaping.peak_places(heights)
        return shaping.rise_places(heights, self.settings.fraction)


def polarity_of(curves: np.ndarray) -> float:
    mean = curves.mean(axis=0)
    return 1.0 if mean.max() - mean[0] >= mean[0] - mean.min() else -1.0


def principal_axes(centred: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `most` axes, [columns, axes], and the standard deviation along each, the largest first."""
    size = np.abs(centred).max()
    if size == 0:
        return np.zeros((centred.shape[1], 1)), np.ones(1)
    values, wide = centred / size, centred.shape[1] > len(centred)
    squares, axes = np.linalg.eigh(values @ values.T if wide else values.T @ values)
    kept = np.flatnonzero(squares > LEAST_VARIANCE * squares[-1])[::-1][:most]
    axes = values.T @ axes[:, kept] / np.sqrt(squares[kept]) if wide else axes[:, kept]
    signs = np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(len(kept))])  # the same with any LAPACK
    return axes * signs, size * np.sqrt(squares[kept] / len(values))


def _check(settings: WaveformSettings, samples: int) -> None:
    if settings.baseline >= samples:
        raise UserError(f"The baseline must be shorter than the waveform's {samples:,} samples.", "baseline")
    if settings.crop and settings.crop[1] >= samples:
        raise UserError(f"The waveform's last sample is {samples - 1}, so the crop cannot reach further.", "crop")
    left = (settings.crop[1] + 1 - settings.crop[0] if settings.crop else samples) // settings.downsample
    if not left:
        raise UserError(f"Downsampling by {settings.downsample:,} leaves no sample.", "downsample")
    if left < max(settings.smooth, settings.derivative + 1):
        setting = "smooth" if settings.smooth else "derivative"
        raise UserError(f"Only {left:,} samples are left, too few to smooth or differentiate as set.", setting)
