import pytest
from hypothesis import given
from hypothesis import strategies as st

from wdgui.errors import UserError
from wdgui.settings import ALL_SETTINGS, Settings


@pytest.mark.parametrize(
    ("name", "given_value", "expected"),
    [
        ("hidden", "9, 9,9", (9, 9, 9)),
        ("hidden", 8, (8,)),
        ("hidden", [4, "2"], (4, 2)),
        ("target", "a, b", ("a, b",)),
        ("lambda_", "1e−3", 0.001),
        ("lambda_", 0, 0.0),
        ("epochs", "1e4", 10_000),
        ("epochs", " ", None),
        ("activation", " ReLU ", "relu"),
    ],
)
def test_values_are_parsed(name, given_value, expected):
    value = Settings.of(method="fixed", **{name: given_value}).values()[name]
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("hidden", "8,0"),
        ("hidden", "many"),
        ("lags", 1.5),
        ("lambda_", -1),
        ("lambda_", "nan"),
        ("epochs", "inf"),
        ("test_share", 20),
        ("optimizer", "magic"),
    ],
)
def test_a_bad_value_names_its_setting(name, value):
    with pytest.raises(UserError, match=ALL_SETTINGS[name].label) as refusal:
        Settings.of(method="fixed", **{name: value})
    assert refusal.value.setting == name


def test_a_setting_that_the_method_would_ignore_is_refused():
    with pytest.raises(UserError, match="no effect"):
        Settings.of(method="estimate", lambda_=0.1)


def test_an_unknown_setting_is_refused():
    with pytest.raises(UserError, match='no setting "hiden"'):
        Settings.of(hiden=3)


def test_values_make_the_same_settings():
    settings = Settings.of(target=["a", "b"], hidden="3,4", method="fixed", lambda_=0.5, test_last=7)
    assert Settings.of(**settings.values()) == settings


def test_declarations_are_complete():
    assert len({setting.flag for setting in ALL_SETTINGS.values()}) == len(ALL_SETTINGS)
    assert (ALL_SETTINGS["lambda_"].flag, ALL_SETTINGS["inputs"].flag) == ("--lambda", "--input")
    for setting in ALL_SETTINGS.values():
        assert setting.help.endswith(".")
        assert setting.parse(setting.default) == setting.default


@given(st.text(max_size=6) | st.floats().map(str) | st.integers().map(str))
def test_any_text_is_taken_or_refused(text):
    for setting in ALL_SETTINGS.values():
        try:
            value = setting.parse(text)
        except UserError:
            continue
        assert setting.parse(value) == value


@pytest.mark.parametrize(
    ("name", "value"), [("epochs", 10**400), ("hidden", 2j), ("exclude", 3.5)], ids=["huge", "complex", "half"]
)
def test_a_python_value_of_any_type_is_refused_by_name(name, value):
    with pytest.raises(UserError) as refusal:
        Settings.of(**{name: value})
    assert refusal.value.setting == name
