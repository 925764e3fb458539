import numpy as np

from wdgui.model.members import Committee
from wdgui.model.network import Architecture


def test_a_committee_averages_its_voters_over_many_blocks():
    rng, architecture = np.random.default_rng(0), Architecture(2, (600,), 2)
    weights, inputs = rng.normal(size=(3, architecture.size)), rng.normal(size=(150, 2))
    committee, outputs = Committee(architecture, weights), Committee(architecture, weights).each_output(inputs)
    np.testing.assert_allclose(committee.predict(inputs), outputs.mean(axis=0))
    voters = np.zeros((3, 150), bool)
    voters[1:, 1:] = True
    voted = committee.out_of_fold(inputs, voters)
    assert np.isnan(voted[0]).all()
    np.testing.assert_allclose(voted[1:], outputs[1:, 1:].mean(axis=0))


def test_an_incomplete_row_stays_and_has_no_prediction(fixed_run, make_table):
    predicted = fixed_run.predict(make_table(x1=[0.5, np.nan], x2=[0.5, 0.5]))
    np.testing.assert_allclose(predicted, [0.25, np.nan], atol=0.1)
