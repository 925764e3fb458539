import numpy as np
import pytest

from wdgui.data.choosing.roles import choose_features, suggest
from wdgui.tables.readers import as_table
from wdgui.text.notes import sentence

RNG = np.random.default_rng(0)
X, Z, OTHER = RNG.uniform(1, 10, (3, 200))
Y = 3 * X + Z**2
SIGNED, SCATTERED = RNG.normal(0, 0.1, 200), RNG.uniform(0.05, 0.2, 200)
SHARE = (0.02 * Y).round(2)


@pytest.mark.parametrize(
    ("quantity", "name", "values"),
    [
        ("p_ref (mbar)", "u_p (mbar)", SHARE),
        ("T_ref (degC)", "u_T (mK)", 100 * SCATTERED),
        ("T_ref", "u(T_ref)", SCATTERED),
        ("T (K)", "U(T) (K)", SCATTERED),
        ("p_mbar", "u_p_mbar", SCATTERED),
        ("flux", "flux_err (%)", 500 * SCATTERED),
        ("flux", "error", np.sqrt(Y) / 10),
        ("Signal (V)", "Signal (SD)", SCATTERED),
        ("I", "dI", SHARE),
        ("Mean (V)", "SD (V)", SCATTERED),
        ("yield_mean", "yield_std", SCATTERED),
        ("Mass (g)", "Mass uncertainty (g)", SCATTERED),
        *(
            ("y", name, SCATTERED)
            for name in (
                "sigma_y",
                "σy",
                "y_err",
                "yerr",
                "dy",
                "Δy",
                "y sd",
                "± y",
                "+/-",
                "Std. Dev.",
                "sigma",
                "SEM",
            )
        ),
    ],
)
def test_an_uncertainty_is_neither_the_target_nor_an_input(quantity, name, values):
    table = as_table({"a": X, "b": Z, quantity: Y, name: values})
    settings = suggest(table)
    features, notes, *_ = choose_features(table, settings)
    assert (features.targets, features.inputs) == ((quantity,), ("a", "b"))
    assert f'"{name}" (an uncertainty)' in sentence(notes[0])


def test_the_uncertainties_of_inputs_are_left_out_too():
    table = as_table({"x": X, "u_x": SCATTERED, "y": Y, "u_y": SHARE})
    features = choose_features(table, suggest(table))[0]
    assert (features.targets, features.inputs) == (("y",), ("x",))


@pytest.mark.parametrize(
    "columns",
    [
        {"x": X, "y": Z, "u": SCATTERED},
        {"x": X, "y": Z, "u_x": SCATTERED, "u_y": SHARE},
        {"x (m)": X, "y (m)": Z, "u_y (m/s)": SCATTERED},
        {"x": X, "y": Z, "dx": SIGNED, "dy": SCATTERED},
        {"x": X, "y": Z, "sigma_x": 20 * OTHER, "sigma_y": 10 * Y},
        {"T": X, "strain": Z / 1000, "sigma": Y},
        {"doping": X, "T": Z, "sigma": SCATTERED},
        {"grain": X, "carbon": Z, "sigma_y": SCATTERED},
        {"setpoint (K)": X, "y (K)": Z, "error (K)": SIGNED},
        {"rate": X, "epochs": Y, "error": SCATTERED},
        {"flow": X, "p (bar)": Y, "dp (bar)": SCATTERED},
        {"flow": X, "T": Y, "delta_T": SCATTERED},
        {"I": X, "R": Y, "U_R": SCATTERED},
        {"I (A)": X, "U_in (V)": Y, "U (V)": SCATTERED},
        {"acc_mean": X, "acc_std": SCATTERED, "acc_kurtosis": Z, "wear": Y},
        {"Mean": X, "Std. Dev.": SCATTERED, "Skewness": Z, "wear": Y},
        {"time": X, "load": Y, "time_s": SCATTERED},
    ],
    ids=lambda columns: ",".join(columns),
)
def test_a_real_quantity_with_such_a_name_stays(columns):
    table = as_table(columns)
    features = choose_features(table, suggest(table))[0]
    assert (*features.inputs, *features.targets) == table.names
