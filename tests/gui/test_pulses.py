import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from wdgui.analysis.overlap import Classes
from wdgui.data.bragg import CLASSES, bragg
from wdgui.gui.plotting.view import PlotView
from wdgui.plots.runs.outputs import by_class
from wdgui.tables.writers.hdf5_file import write_hdf5

TABLE = bragg(1353)
CURVES = np.column_stack([column.values for column in TABLE.columns[:81]])


@pytest.fixture
def physicist(new_user, tmp_path):
    write_hdf5(TABLE, tmp_path / "pulses.h5")
    user = new_user()
    user.open(tmp_path / "pulses.h5")
    return user


def click(qtbot, plot, point):
    qtbot.wait(50)
    spot = plot.mapFromScene(plot.plotItem.vb.mapViewToScene(QPointF(*point)))
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def test_the_data_tab_draws_the_chosen_row(physicist, bilinear_file):
    physicist.show_tab("Data")
    data = physicist.results.data
    data.grid.selectRow(700)
    np.testing.assert_array_equal(data.pulses.items_drawn["0/row"].getData(), [np.arange(81), CURVES[700]])
    assert data.pulses.isVisible()
    physicist.open(bilinear_file)
    assert not data.pulses.isVisible()


def test_the_example_opens_with_both_targets(new_user):
    user = new_user()
    user.window.commands.examples["bragg"].trigger()
    user.settle()
    chosen = user.workspace.settings.dataset()
    assert (chosen.target, len(chosen.inputs)) == (("energy", "peak"), 81)


def test_classes_are_drawn_and_a_click_shows_the_pulse(physicist):
    results, tabs = physicist.results, physicist.results.tabs
    assert not tabs.isTabVisible(tabs.indexOf(results.pages["Outputs"]))
    physicist.sidebar.dataset.columns.tick("energy", 1, True)
    run = physicist.train(method="fixed", optimizer="rprop", epochs=60)
    physicist.show_tab("Outputs")
    assert tabs.isTabVisible(tabs.currentIndex())
    test, predicted = np.flatnonzero(run.dataset.test), run.evaluation.predicted
    drawn = physicist.plot("Outputs", 0)
    np.testing.assert_array_equal(drawn["rows"], predicted[test].T)
    np.testing.assert_array_equal(drawn["true"], CLASSES.T)

    place = test[predicted[test, 1].argmax()]
    click(physicist.qtbot, results.plots["Outputs"][0], predicted[place])
    assert results.row.pulse.isVisible()
    np.testing.assert_array_equal(results.row.pulse.items_drawn["0/row"].getData()[1], CURVES[place])

    results.outputs.limit.setValue(1)
    physicist.settle()
    assert len(physicist.plot("Outputs", 0)["rows"][0]) == len(np.unique(run.dataset.targets[test], axis=0))
    results.outputs.zoom.setChecked(True)
    physicist.settle()
    corner = {(energy, peak) for energy in (35.4, 36) for peak in (1.24, 1.3)}
    assert set(zip(*physicist.plot("Outputs", 0)["true"], strict=True)) == corner


def test_plain_arrays_are_painted_where_they_lie_in_their_class_colours(qtbot):
    true = np.repeat([(0.0, 0), (0, 1), (1, 0), (1, 1)], 150, axis=0)
    predicted = true + 0.2
    predicted[:60] = 0.2, 0.7
    qtbot.addWidget(plot := PlotView())
    plot.draw(by_class(Classes.of(true, predicted), ("a", "b"), limit=100, corner=False))
    plot.show()
    qtbot.wait(50)
    assert len(plot.items_drawn["rows"].getData()[0]) == 400
    assert plot.plotItem.titleLabel.text.endswith("overlap 10.0%")
    image, view = plot.grab().toImage(), plot.plotItem.vb
    spots = [
        plot.mapFromScene(view.mapViewToScene(QPointF(*point)))
        for point in (*predicted[[0, 149, 150, 300, 450]], (0.6, 0.6))
    ]
    strayed, *colours = (image.pixel(spot) for spot in spots)
    assert strayed == colours[0]
    assert len(set(colours)) == 5
