"""The steps that change a curve's shape. Each takes and gives [rows, samples], and treats every row alone."""

import numpy as np


def without_baseline(curves: np.ndarray, samples: int) -> np.ndarray:
    return curves - curves[:, :samples].mean(axis=1, keepdims=True)


def peak_places(heights: np.ndarray) -> np.ndarray:
    """Return where each curve peaks, between samples, by the parabola through the highest three."""
    top = np.clip(heights.argmax(axis=1), 1, heights.shape[1] - 2)
    before, middle, after = np.take_along_axis(heights, top[:, None] + np.arange(-1, 2), axis=1).T
    bend = before - 2 * middle + after
    return top + np.clip((before - after) / np.where(bend < 0, 2 * bend, np.inf), -1, 1)


def rise_places(heights: np.ndarray, fraction: float) -> np.ndarray:
    """Return where each curve last rises through a fraction of its height, before its peak."""
    samples, level = np.arange(heights.shape[1]), fraction * heights.max(axis=1)
    under = (heights < level[:, None]) & (samples < heights.argmax(axis=1)[:, None])
    last = (under * samples).max(axis=1)
    low, high = np.take_along_axis(heights, last[:, None] + np.arange(2), axis=1).T
    return last + np.clip((level - low) / np.where(high > low, high - low, np.inf), 0, 1)


def shifted(curves: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Move each curve earlier by its shift, interpolating between samples and holding its ends."""
    places = np.clip(np.arange(curves.shape[1]) + np.nan_to_num(shifts)[:, None], 0, curves.shape[1] - 1)
    left = np.minimum(places.astype(int), curves.shape[1] - 2)
    low, high = (np.take_along_axis(curves, left + step, axis=1) for step in (0, 1))
    return low + (places - left) * (high - low)


def downsampled(curves: np.ndarray, factor: int) -> np.ndarray:
    count = curves.shape[1] // factor
    return curves[:, : count * factor].reshape(len(curves), count, factor).mean(axis=2)


def normalised(curves: np.ndarray, by: str) -> np.ndarray:
    if by == "deviation":
        curves = curves - curves.mean(axis=1, keepdims=True)
        size = curves.std(axis=1)
    else:
        size = np.abs(curves).max(axis=1) if by == "peak" else np.abs(curves).sum(axis=1)
    return curves / np.where(size == 0, 1, size)[:, None]


def filtered(curves: np.ndarray, window: int, derivative: int) -> np.ndarray:
    """Smooth or differentiate by a parabola over each whole window (Savitzky–Golay), or else take differences."""
    if not window:
        return np.diff(curves, derivative, axis=1)
    powers = np.vander(np.arange(window) - (window - 1) / 2, 3, increasing=True)
    kernel = np.linalg.pinv(powers)[derivative] * max(derivative, 1)
    return np.lib.stride_tricks.sliding_window_view(curves, window, axis=1) @ kernel
