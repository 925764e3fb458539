import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import savgol_filter
from sklearn.decomposition import PCA

from wdgui.data.features import Block
from wdgui.data.filling import fill_values, filled
from wdgui.errors import UserError
from wdgui.model.transforms.waveform import WaveformSteps
from wdgui.settings import WaveformSettings

SAMPLES = np.arange(60.0)


def through(curves, **steps):
    return WaveformSteps.fitted(curves, WaveformSettings(**steps)).apply(curves)


@pytest.fixture
def curves():
    return np.random.default_rng(0).normal(size=(40, 60)).cumsum(axis=1)


def test_baseline_crop_and_downsampling_by_hand():
    np.testing.assert_allclose(
        through(np.array([[1.0, 3, 4, 8, 6, 2, 9]]), baseline=2, crop=(1, 5), downsample=2), [[1.5, 5]]
    )


@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_smoothing_is_savitzky_golay(curves, derivative):
    expected = savgol_filter(curves, 9, 2, deriv=derivative)[:, 4:-4]
    np.testing.assert_allclose(through(curves, smooth=9, derivative=derivative), expected, atol=1e-10)


@pytest.mark.parametrize("samples", [30, 60])  # fewer than the rows, and more
def test_components_are_whitened_principal_ones(curves, samples):
    expected = PCA(5, whiten=True).fit_transform(curves[:, :samples]) * np.sqrt(40 / 39)
    np.testing.assert_allclose(np.abs(through(curves[:, :samples], components=5)), np.abs(expected), atol=1e-8)


def test_components_stop_at_the_rank(curves):
    assert through(np.outer(curves[:, 0], SAMPLES) + np.outer(curves[:, 9], SAMPLES**2), components=9).shape == (40, 2)


@pytest.mark.parametrize("align", ["peak", "fraction"])
@pytest.mark.parametrize("sign", [1, -1])
def test_aligned_and_normalised_pulses_coincide(align, sign):
    rng = np.random.default_rng(1)
    times, heights, offsets = rng.uniform([25, 1, -99], [35, 50, 99], (20, 3)).T[:, :, None]
    pulses = offsets + sign * heights * np.exp(-((SAMPLES - times) ** 2) / 32)
    expected = sign * np.exp(-((SAMPLES - np.median(times)) ** 2) / 32)
    np.testing.assert_allclose(through(pulses, baseline=5, align=align, normalise="peak") - expected, 0, atol=0.02)


@pytest.mark.parametrize("by", ["peak", "area", "deviation"])
def test_normalising_discards_amplitude_and_spares_a_flat_curve(curves, by):
    np.testing.assert_allclose(through(7 * curves, normalise=by), through(curves, normalise=by))
    assert not through(0 * curves, normalise=by).any()


@pytest.mark.parametrize("step", [{"baseline": 60}, {"crop": (0, 60)}, {"downsample": 61}, {"smooth": 61}])
def test_a_step_that_does_not_fit_names_its_setting(curves, step):
    with pytest.raises(UserError) as refusal:
        through(curves, **step)
    assert [refusal.value.setting] == list(step)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.builds(
        WaveformSettings,
        baseline=st.integers(0, 9),
        align=st.sampled_from(["none", "peak", "fraction"]),
        downsample=st.integers(1, 4),
        normalise=st.sampled_from(["none", "peak", "area", "deviation"]),
        smooth=st.sampled_from([0, 4, 7]),
        derivative=st.integers(0, 2),
        components=st.integers(0, 6),
    )
)
def test_a_row_gives_the_same_alone_as_among_others(chosen):
    curves = np.random.default_rng(2).normal(size=(12, 60)).cumsum(axis=1)
    steps = WaveformSteps.fitted(curves, chosen)
    np.testing.assert_allclose(steps.apply(curves[3:4]), steps.apply(curves)[3:4], atol=1e-9)


def test_a_waveforms_gap_follows_its_neighbours_and_a_numbers_gets_the_mean():
    complete = np.array([[1.0, 10, 14, 11], [3, 110, 114, 111]])
    gappy = np.array([[np.nan, 10, 14, 11], [3, 510, np.nan, 511], [3, np.nan, np.nan, 511]])
    expected = [[2, 10, 14, 11], [3, 510, 514, 511], gappy[2]]
    np.testing.assert_allclose(filled(gappy, fill_values(complete), (Block("w", 1, 3, 3),)), expected)
