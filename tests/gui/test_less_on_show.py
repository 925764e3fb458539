"""The panels show what applies to the data and the method, and what they show is what a run gets."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from wdgui.errors import UserError
from wdgui.gui.panels.sidebar import Sidebar
from wdgui.gui.shell.run_table import RunTable
from wdgui.gui.state.overview import overview
from wdgui.gui.state.runs import RunList
from wdgui.gui.state.settings import EditedSettings
from wdgui.gui.state.source import Source
from wdgui.gui.tabs.data.grid import ColumnsGrid
from wdgui.gui.tabs.data.relation import RelationView
from wdgui.settings import ALL_SETTINGS

A, B, Y = np.random.default_rng(0).normal(size=(3, 200))
CURVES = (2 + A**2)[:, None] * np.exp(-(((np.arange(32) - 16) / 3) ** 2))
TIDY = {"a": A, "b": B, "y": Y}
PULSES = {f"s{n}": values for n, values in enumerate(CURVES.T)} | {"y": Y}
TABLES = {
    "tidy": TIDY,
    "series": {"time": np.arange(200) / 4} | TIDY,
    "pulses": PULSES,
    "classes": TIDY | {"y": np.where(Y > 0, "up", "down")},
}
ALWAYS = {"group", "split", "test_share", "hidden", "method", "effort"}
OF_A_SERIES = {"lags", "horizon", "target_lags", "ahead", "calendar"}
OF_CLASSES = {"positive", "false_rate", "threshold"}


@pytest.fixture
def edited():
    return EditedSettings()


@pytest.fixture
def sidebar(qtbot, edited, make_table):
    qtbot.addWidget(sidebar := Sidebar(edited))
    edited.open(Source.of(make_table(**TIDY)), None)
    sidebar.show()
    return sidebar


def on_show(sidebar, unfolded=None):
    for panel in sidebar.panels if unfolded is not None else ():
        panel.advanced.setChecked(unfolded)
    return {name for name, field in sidebar.fields.items() if field.widget.isVisible()}


def test_each_kind_of_data_gets_its_own_controls(sidebar, edited, make_table):
    first, advanced = {}, {}
    for kind, columns in TABLES.items():
        edited.open(Source.of(make_table(**columns)), None)
        first[kind], advanced[kind] = on_show(sidebar, False) - ALWAYS, on_show(sidebar, True)
    assert first == {"tidy": set(), "series": {"lags"}, "pulses": {"steps"}, "classes": set()}
    assert [advanced[kind] & OF_A_SERIES for kind in TABLES] == [{"lags"}, {"lags"}, set(), {"lags"}]
    assert [advanced[kind] & OF_CLASSES for kind in TABLES] == [set(), set(), set(), OF_CLASSES]
    assert all({"optimizer", "epochs"} <= each for each in advanced.values())
    assert not advanced["classes"] & {"target_scale", "noise", "wild", "uncertainty"}


def test_any_table_can_be_made_a_series_and_a_drifting_one_is_taken_for_one(sidebar, edited, make_table):
    sidebar.dataset.advanced.click()
    sidebar.fields["lags"].put(3)
    assert on_show(sidebar, False) - ALWAYS == {"lags", "horizon", "ahead"}
    assert edited.dataset().lags == 3
    edited.open(source := Source.of(make_table(a=A.cumsum(), b=B.cumsum(), y=Y.cumsum())), None)
    assert "lags" not in on_show(sidebar)
    edited.learn_from(source.prepare(edited.dataset()))
    assert "lags" in on_show(sidebar)


def test_a_run_gets_no_value_that_is_out_of_sight(sidebar, edited, make_table):
    values = {"seed": 3, "epochs": 9, "positive": "up", "noise": "varying", "exclude": "4", "baseline": 2, "horizon": 2}
    values |= {"optimizer": "adam", "momentum": 0.5, "learning_rate": 0.1, "lambda_": 0.1, "floor": 1e-5}
    for columns in TABLES.values():
        edited.open(Source.of(make_table(**columns)), None)
        edited.assign(**values)
        used = {name for name, value in edited.complete().values().items() if value != ALL_SETTINGS[name].default}
        assert used >= {"seed", "epochs", "exclude", "optimizer", "learning_rate", "lambda_"}
        assert on_show(sidebar, False) & set(values) == used & set(values)


def test_a_control_that_is_cleared_stays_until_its_panel_is_folded_again(sidebar, edited):
    edited.assign(epochs=50)
    sidebar.fields["epochs"].widget.clear()
    assert "epochs" in on_show(sidebar)
    on_show(sidebar, True)
    assert "epochs" not in on_show(sidebar, False)


def test_a_folded_control_comes_out_alone_for_an_error_or_a_remedy(sidebar):
    assert sidebar.show_error(UserError("Too many.", "networks"))
    sidebar.point_to("wild")
    assert on_show(sidebar) - ALWAYS == {"networks", "wild"}
    assert sidebar.focusWidget() is sidebar.fields["wild"].widget
    assert not sidebar.show_error(UserError("There is no panel to say this in.", "smooth"))


def test_no_part_of_a_panel_lies_over_another(sidebar, edited, make_table, qtbot):
    def laid_out():
        form, columns = sidebar.dataset.form, sidebar.dataset.columns
        parts = [part for place in range(form.count()) if (part := form.itemAt(place).widget()) and part.isVisible()]
        assert all(above.geometry().bottom() < below.y() for above, below in pairwise(parts))
        assert columns.rect().contains(columns.view.geometry())

    sidebar.resize(300, 500)
    for columns in ({f"{name}{name}": A + ord(name) * B for name in "abcdefghij"} | {"y": Y}, *TABLES.values()):
        edited.open(source := Source.of(make_table(**columns)), None)
        sidebar.describe(source.prepare(edited.dataset()))
        qtbot.waitUntil(laid_out)


def test_a_waveform_is_one_entry_of_the_data_tab(qtbot, make_table):
    table = make_table(**PULSES)
    found = overview(table, lambda _: None)
    qtbot.addWidget(columns := ColumnsGrid())
    columns.take(table, found)
    assert columns.model().rowCount() == 2
    first = [columns.model().index(0, place).data() for place in range(5)]
    assert first == ["s", "32 points", "", f"{CURVES.min():.6g} to {CURVES.max():.6g}", "0"]
    qtbot.addWidget(view := RelationView())
    view.take(table)
    view.follow("y", "s0")
    view.take_heights(found.heights)
    view.mark(np.zeros(200, bool), (), np.empty(0, int))
    assert [view.across.itemText(place) for place in range(view.across.count())] == ["s, peak to peak", "y"]
    np.testing.assert_allclose(view.plot.items_drawn["rows"].getData(), [np.ptp(CURVES, axis=1), Y])


def test_the_list_shows_the_test_error_but_ranks_by_validation_error_and_fits_its_runs(qtbot, fixed_run):
    def run(name, validation, test):
        training = replace(fixed_run.training, validation_error=validation, lambda_=3.3e-5)
        evaluation = replace(fixed_run.evaluation, results=(replace(fixed_run.evaluation.scores[0], rmse=test),))
        return replace(fixed_run, name=name, identifier=name, training=training, evaluation=evaluation)

    qtbot.addWidget(listing := RunTable(runs := RunList()))
    listing.show()
    runs.add(run("lucky", 0.9, 2e-6))
    assert listing.viewport().height() == listing.sizeHintForRow(0)
    runs.add(run("sound", 0.1, 0.75))
    shown = [[listing.topLevelItem(row).text(column) for column in (0, 1, 3)] for row in range(2)]
    assert shown == [["sound", "0.750", "3.3×10⁻⁵"], ["lucky", "2×10⁻⁶", "3.3×10⁻⁵"]]
    assert listing.viewport().height() == 2 * listing.sizeHintForRow(0)


def test_a_long_name_leaves_the_other_columns_of_the_list_in_view(qtbot, fixed_run):
    qtbot.addWidget(listing := RunTable(runs := RunList()))
    listing.resize(900, 100)
    listing.show()
    runs.add(replace(fixed_run, name="after the second bake-out, " * 4))
    assert listing.columnViewportPosition(listing.columnCount() - 1) < listing.viewport().width() - 80
