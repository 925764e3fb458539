import numpy as np
import pytest

from wdgui.data.dataset import prepare
from wdgui.data.examples import EXAMPLES
from wdgui.data.synthetic.laboratory import calibration


@pytest.mark.parametrize(
    ("name", "rows", "inputs", "ordered"),
    [
        ("sunspots", 297, 12, True),
        ("rivers", 1092, 12, True),
        ("engine", 88, 2, False),
        ("bilinear", 200, 2, False),
        ("calibration", 60, 1, False),
        ("spectra", 150, 76, False),
        ("experiment", 80, 3, False),
    ],
)
def test_an_example_is_ready_to_train(name, rows, inputs, ordered):
    dataset = prepare(EXAMPLES[name].load(), EXAMPLES[name].settings)
    assert (dataset.inputs.shape, dataset.in_blocks) == ((rows, inputs), ordered)
    assert np.isfinite(dataset.inputs).all()


def test_a_standards_replicates_stay_together_though_two_of_them_are_close():
    for seed in range(8):
        dataset = prepare(calibration(seed), EXAMPLES["calibration"].settings)
        assert (dataset.grouping.count, np.ptp(dataset.grouping.groups.reshape(20, 3), axis=1).max()) == (20, 0)
