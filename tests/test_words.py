import pytest

from wdgui.words import power_of_ten, typeset


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"λ = {power_of_ten(3.3e-5)}, fixed.", "λ = 3.3×10⁻⁵, fixed."),
        (f"from {power_of_ten(0.002)} to {power_of_ten(1e-6)}.", "from 0.002 to 10⁻⁶."),
        (f"{power_of_ten(1)} or {power_of_ten(250)} or {power_of_ten(0)}", "1 or 250 or 0"),
        ("-1.25e-07 ± 1e-08 m (2.1e+06)", "−1.25×10⁻⁷ ± 10⁻⁸ m (2.1×10⁶)"),
        ('"dose 1e-05" in run_1e-05 of 2e-05.csv, 3e45 (10^3 kg)', None),
    ],
)
def test_exponents_are_typeset_and_names_are_left_alone(text, expected):
    assert typeset(text) == (expected or text)
