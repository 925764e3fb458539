"""Waveform steps in words."""

from wdgui.data.features import Block
from wdgui.settings import WaveformSettings

NORMS = {"peak": "the peak", "area": "the area", "deviation": "mean and deviation"}


def in_words(steps: WaveformSettings, block: Block | None = None) -> str:
    """Return, say, "a baseline of 20 samples, then 16 components". With its `block`, a crop is told along the axis."""
    ends, unit = steps.crop_axis, block.axis_unit if block else ""
    if block and block.axis and steps.crop and steps.crop[1] < block.length:
        ends = tuple(block.axis[sample] for sample in steps.crop)
    where = "the peak" if steps.align == "peak" else f"{steps.fraction:.0%} of the height"
    parts = {
        f"a baseline of {steps.baseline} samples": steps.baseline,
        f"alignment on {where}": steps.align != "none",
        f"a crop to samples {'–'.join(map(str, steps.crop))}": steps.crop and not ends,
        f"a crop to {'–'.join(f'{end:.6g}' for end in ends)} {unit}".rstrip(): ends,
        f"downsampling by {steps.downsample}": steps.downsample > 1,
        f"normalising by {NORMS.get(steps.normalise)} (which discards amplitude)": steps.normalise != "none",
        f"smoothing over {steps.smooth} samples": steps.smooth,
        "the slope" if steps.derivative == 1 else "the curvature": steps.derivative,
        f"{steps.components} whitened components": steps.components,
    }
    return ", then ".join(part for part, taken in parts.items() if taken) or "its samples as they are"
