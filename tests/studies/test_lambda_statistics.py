import math
from dataclasses import replace

import pytest

from wdgui.studies.lambda_.published import TABLE_1, TABLE_2, LogLambda
from wdgui.studies.lambda_.statistics import agreement, quality


@pytest.mark.parametrize("estimator", TABLE_2)
def test_the_published_table_1_gives_the_published_table_2(estimator):
    assert vars(quality(TABLE_1, estimator)) == pytest.approx(vars(TABLE_2[estimator]), abs=0.005)


def test_the_constant_is_nearly_the_mean_and_has_no_correlation():
    found = quality(TABLE_1, "constant")
    assert 1 < found.nmse < 1.1
    assert math.isnan(found.rho)


def test_agreement_tells_a_shift_from_a_lack_of_correlation():
    shifted = {name: replace(row, lambda1=LogLambda(row.lambda1.value + 0.2, 0)) for name, row in TABLE_1.items()}
    assert vars(agreement(shifted)) == pytest.approx({"setups": 20, "rms": 0.2, "correlation": 1})


def test_two_setups_give_no_statistic():
    two = {name: TABLE_1[name] for name in ("A.1", "A.2")}
    assert all(map(math.isnan, (*vars(quality(two, "trace")).values(), agreement(two).correlation)))
