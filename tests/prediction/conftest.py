import numpy as np
import pandas as pd
import pytest

import wdgui
from wdgui.data.synthetic.bilinear import bilinear


@pytest.fixture(scope="session")
def bilinear_frame():
    return pd.DataFrame({column.name: column.values for column in bilinear().columns})


@pytest.fixture(scope="session")
def stations():
    rows = np.arange(206)
    return pd.DataFrame({"year": 1800 + rows // 2, "site": np.where(rows % 2, "b", "a"), "y": np.sin(rows / 3)})


@pytest.fixture(scope="session")
def stations_run(stations):
    return wdgui.fit(stations, "y", group="site", lags=2, horizon=2, test_share=0, method="fixed", epochs=20)
