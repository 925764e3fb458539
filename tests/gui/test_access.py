"""The window by keyboard, by screen reader, and where the decimal mark is a comma."""

import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QApplication, QComboBox, QHeaderView, QMenu, QTabBar, QWidget

from wdgui.errors import UserError
from wdgui.gui.panels.fields import field_for
from wdgui.gui.panels.stages import StagesEditor
from wdgui.gui.plotting.view import PlotView
from wdgui.settings import ALL_SETTINGS


def controls(window):
    def is_a_part(widget):
        return isinstance(widget, QHeaderView | QMenu) or isinstance(widget.parent(), QComboBox | QTabBar)

    reached = Qt.FocusPolicy.TabFocus
    return [
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible() and widget.focusPolicy() & reached and not widget.focusProxy() and not is_a_part(widget)
    ]


def test_every_control_has_a_name_and_a_disabled_one_says_why(user):
    user.train(method="fixed", epochs=5)
    user.set(method="schedule")
    for panel in user.sidebar.panels:
        panel.advanced.setChecked(True)
    user.results.fit.next.click()
    seen = set()
    for tab in ("Data", "Training", "λ", "Fit", "Inputs"):
        user.show_tab(tab)
        seen.update(controls(user.window))
    named = QAccessible.Text.Name
    assert len(seen) > 40
    assert not [w for w in seen if not (w.accessibleName() or QAccessible.queryAccessibleInterface(w).text(named))]
    disabled = [widget for widget in seen if not widget.isEnabled()]
    assert user.results.fit.previous in disabled
    assert not [w for w in disabled if not (w.accessibleDescription() and w.accessibleDescription() in w.toolTip())]


def test_tab_goes_down_the_sidebar(user):
    sidebar = user.sidebar
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    sidebar.dataset.advanced.setFocus()
    visited = []
    while sidebar.isAncestorOf(widget := QApplication.focusWidget()) and widget not in visited:
        visited.append(widget)
        user.qtbot.keyClick(widget, Qt.Key.Key_Tab)
    assert visited == sorted(controls(sidebar), key=lambda each: each.mapTo(sidebar, each.rect().topLeft()).y())


def test_a_new_window_has_built_no_plot(new_user):
    assert not new_user().window.findChildren(PlotView)


def test_plots_zoom_together_and_come_back_together(user):
    user.train(method="fixed", epochs=30)
    user.show_tab("Fit")
    agreement, residuals, histogram, *_ = user.results.plots["Fit"]
    agreement.plotItem.vb.setRange(yRange=(0.1, 0.2), padding=0)
    agreement.plotItem.vb.sigRangeChangedManually.emit([True, True])
    assert residuals.viewRange()[0] == pytest.approx([0.1, 0.2])
    assert not histogram.zoom.zoomed_in
    user.qtbot.mouseClick(residuals.way_back, Qt.MouseButton.LeftButton)
    assert all(residuals.plotItem.vb.autoRangeEnabled())
    assert agreement.viewRange()[1] == pytest.approx(agreement.description.y.limits)
    assert not any(plot.way_back.isVisible() for plot in (agreement, residuals))


@pytest.fixture
def german(qapp):
    before = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    yield
    QLocale.setDefault(before)


def entered(name, text):
    field = field_for(ALL_SETTINGS[name])
    field.widget.setText(text)
    return ALL_SETTINGS[name].parse(field.get())


@pytest.mark.parametrize(
    ("name", "typed", "value", "shown"),
    [
        ("lambda_", "0,002", 0.002, "0,002"),
        ("lambda_", "2.5e-7", 2.5e-7, "2,5e-07"),
        ("hidden", "9,9", (9, 9), "9,9"),
        ("missing", "-9999;999,9", (-9999, 999.9), "-9999; 999,9"),
        ("missing", "0,5, 7, 8", (0.5, 7, 8), "0,5; 7; 8"),
        ("missing", "-9999,0.5", (-9999, 0.5), "-9999; 0,5"),
    ],
)
def test_a_decimal_comma_is_typed_and_shown(german, name, typed, value, shown):
    assert entered(name, typed) == value
    field = field_for(ALL_SETTINGS[name])
    field.put(value)
    assert (field.widget.text(), entered(name, shown)) == (shown, value)


def test_a_comma_in_a_count_is_refused_and_not_taken_for_a_decimal_mark(german):
    with pytest.raises(UserError, match="whole number"):
        entered("epochs", "1,000")


def test_a_stage_takes_a_decimal_comma(german, qtbot):
    qtbot.addWidget(editor := StagesEditor())
    editor.put("100,50,0.9")
    assert editor.table.item(0, 2).text() == "0,9"
    editor.table.item(0, 2).setText("0,75")
    assert editor.text() == "100,50,0.75"
