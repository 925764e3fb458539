import numpy as np
import pytest

from wdgui.data.dataset import prepare
from wdgui.data.examples import EXAMPLES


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
