"""What is done to each pulse or spectrum before the network sees it. The steps run in the order of the fields."""

from dataclasses import dataclass
from functools import partial

from wdgui.errors import UserError
from wdgui.settings import conditions
from wdgui.settings.declaration import Section, declare

STEPS = {"auto": "Automatic", "given": "Only as set"}
ALIGNMENTS = {"none": "No", "fraction": "On a constant fraction", "peak": "On the peak"}
NORMS = {"none": "No", "peak": "By the peak", "area": "By the area", "deviation": "By mean and deviation"}

declare_step = partial(declare, applies=conditions.for_waveforms, advanced=True)  # since Auto usually sets them


@dataclass(frozen=True)
class WaveformSettings(Section):
    steps: str = declare_step(
        "auto",
        "Steps",
        "Automatic lets the method Auto try the usual steps by cross-validation, unless you set one yourself.",
        choices=STEPS,
        advanced=False,
    )
    baseline: int = declare_step(
        0, "Baseline", "Remove an offset: subtract the mean of this many first samples; 0 for none.", low=0, high=1e6
    )
    align: str = declare_step(
        "none", "Align", "Shift each pulse in time, so that all rise or peak at one sample.", choices=ALIGNMENTS
    )
    fraction: float = declare_step(
        0.5,
        "Fraction",
        "The share of its height at which a pulse is aligned.",
        low=0.01,
        high=0.99,
        applies=conditions.when_aligned_on_a_fraction,
    )
    crop: tuple[int, ...] = declare_step(
        (),
        "Crop",
        "The first and the last sample to keep, counted from 0, as in 100,400.",
        low=0,
        high=1e6,
        applies=conditions.for_counted_samples,
        unset="none",
    )
    crop_axis: tuple[float, ...] = declare_step(
        (),
        "Crop on the axis",
        "The range to keep, in the unit of the curves' axis, as in 450,700.",
        low=-1e30,
        high=1e30,
        applies=conditions.for_samples_on_an_axis,
        unset="none",
    )
    downsample: int = declare_step(
        1, "Downsample", "Replace each run of this many samples by its mean.", low=1, high=1e6
    )
    normalise: str = declare_step(
        "none",
        "Normalise",
        "Divide each curve by its own size. This discards amplitude, so it does not suit a target such as energy.",
        choices=NORMS,
    )
    smooth: int = declare_step(
        0,
        "Smooth",
        "Damp noise by fitting a parabola over this many samples (Savitzky–Golay); 0 for none.",
        low=0,
        high=1001,
    )
    derivative: int = declare_step(
        0,
        "Derivative",
        "1 uses the slope of each curve, which removes an offset; 2 its curvature, which removes a tilt too.",
        low=0,
        high=2,
    )
    components: int = declare_step(
        0,
        "Components",
        "Describe each curve by this many of the main shapes among the curves (whitened principal components); "
        "0 keeps the samples.",
        low=0,
        high=1000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.crop and not (len(self.crop) == 2 and self.crop[0] < self.crop[1]):
            raise UserError("Crop takes the first sample to keep and then the last, as in 100,400.", "crop")
        if self.crop_axis and (self.crop or len(self.crop_axis) != 2):
            raise UserError("A crop on the axis takes two positions, as in 450,700, and no other crop.", "crop_axis")
        if self.smooth in (1, 2):
            raise UserError("Smoothing needs at least 3 samples; 0 turns it off.", "smooth")

    @property
    def any(self) -> bool:
        """Tell whether any step is set."""
        return self != WaveformSettings(self.steps, fraction=self.fraction)

    @property
    def open(self) -> bool:
        """Tell whether the user has left the steps to Auto."""
        return self.steps == "auto" and not self.any
