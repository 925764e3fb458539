from threading import Event

import h5py
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from wdgui.data.places import locate
from wdgui.gui.state.columns import INPUT, TARGET
from wdgui.gui.state.origin import Origin
from wdgui.gui.state.source import Source
from wdgui.settings import ReadingSettings

GREYED = Qt.ItemDataRole.ForegroundRole


def cells(model):
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def first_lines(view, count):
    return [view.model.index(row).data().strip() for row in range(count)]


def marked(view):
    return [
        row + 1 for row in range(view.model.rowCount()) if view.model.index(row).data(Qt.ItemDataRole.BackgroundRole)
    ]


def two_tables(path, preamble):
    """The first has 10 rows, under its header."""
    first = ["T,offset", *(f"{row},{row * row % 7}" for row in range(10))]
    second = ["rate,stress,heat", *(f"{row},{row * 3 % 11},{row % 5}" for row in range(30))]
    path.write_text("\n".join([*["A note"] * preamble, *first, "", "Measurement", *second]) + "\n")
    return path


def write(path, header, rows):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n", encoding="utf-8")
    return path


def drawn(view, key="rows"):
    return view.relation.plot.items_drawn[key].getData()


def tick(user, place):
    listing = user.results.data.suspects.list
    spot = listing.visualItemRect(listing.item(place))
    spot.setWidth(20)
    user.qtbot.mouseClick(listing.viewport(), Qt.MouseButton.LeftButton, pos=spot.center())
    user.settle()


@pytest.fixture
def blank(new_user):
    return new_user()


@pytest.fixture
def log(tmp_path):
    """Row 5 holds a sentinel, row 10 a slipped decimal point, and row 3 no pressure."""
    rng = np.random.default_rng(0)
    heat, pressure, flow = rng.uniform([[20], [1], [5]], [[30], [2], [6]], (3, 200)).round(3).tolist()
    heat[4], flow[9], pressure[2] = -9999, 550, ""
    rows = zip(heat, pressure, rng.choice(["steel", "brass"], 200), flow, strict=True)
    return write(tmp_path / "log.csv", "Rig 7 log\nheat (°C),pressure (bar),pipe,flow (l/s)", rows)


def test_a_new_file_shows_its_table_columns_notes_and_plot(blank, log):
    blank.open(log)
    view, table = blank.results.data, blank.workspace.source.table
    assert view.isVisible()
    assert cells(view.table)[2][1] == ""
    assert cells(view.table)[9][3] == "550"
    pressure, pipe = cells(view.columns.columns)[1:3]
    low, high = np.nanmin(table.columns[1].values), np.nanmax(table.columns[1].values)
    assert pressure[1:] == ["number", "bar", f"{low:g} to {high:g}", "1"]
    assert pipe == ["pipe", "text", "", "brass, steel", "0"]
    assert "Rig 7 log" in view.notes.toPlainText()
    assert first_lines(view.lines, 2) == ["1 │ Rig 7 log", "2 │ heat (°C),pressure (bar),pipe,flow (l/s)"]
    heat, flow = (np.delete(table.columns[place].values, 4) for place in (0, 3))  # without the sentinel
    np.testing.assert_array_equal(drawn(view), [heat, flow])
    assert "l/s" in view.relation.plot.getAxis("left").labelText

    view.relation.across.setCurrentText("pipe")
    assert view.relation.plot.description.x.categories == ("brass", "steel")
    np.testing.assert_array_equal(drawn(view)[0].round(), table.column("pipe").values == "steel")
    blank.sidebar.dataset.columns.tick(table.names[3], TARGET, False)
    blank.sidebar.dataset.columns.tick(table.names[0], TARGET, True)
    blank.settle()
    np.testing.assert_array_equal(drawn(view)[1], heat)


def test_one_click_leaves_a_suspect_out_and_another_brings_it_back(blank, log):
    blank.open(log)
    view = blank.results.data
    assert view.suspects.isVisible()
    blank.set(exclude="100")
    tick(blank, 1)
    assert blank.workspace.settings.dataset().exclude == "10,100"
    assert [row for row in range(200) if view.table.index(row, 1).data(GREYED)] == [9, 99]
    assert 550 in drawn(view, "excluded")[1]
    assert 550 not in drawn(view)[1]
    tick(blank, 0)  # an evident code is out from the start
    assert blank.workspace.settings.dataset().measured == (-9999,)
    assert not view.table.index(4, 0).data(GREYED)
    assert blank.workspace.source.prepare(blank.workspace.settings.dataset()).inputs[:, 0].min() == -9999
    tick(blank, 0)
    assert [bool(view.table.index(4, column).data(GREYED)) for column in (0, 1)] == [True, False]
    assert drawn(view)[0].min() >= 20
    dataset = blank.workspace.source.prepare(blank.workspace.settings.dataset())
    assert dataset.targets.max() <= 6
    assert np.nanmin(dataset.inputs[:, 0]) >= 20
    tick(blank, 1)
    assert blank.workspace.settings.dataset().exclude == "100"

    for expected in (("10,100", ()), ("100", (-9999,))):
        view.suspects.all.click()
        chosen = blank.workspace.settings.dataset()
        assert (chosen.exclude, chosen.measured) == expected


def test_a_click_does_not_overwrite_what_is_half_typed(blank, log):
    blank.open(log)
    blank.set(exclude="3,7-")
    tick(blank, 1)
    assert blank.sidebar.fields["exclude"].get() == "3,7-"
    assert blank.results.data.suspects.list.item(1).checkState() == Qt.CheckState.Unchecked


def test_a_large_table_is_thinned_but_keeps_its_suspects_and_a_long_list_of_rows(blank, make_table):
    x, y = np.random.default_rng(0).normal(size=(2, 1_000_000))
    y[5::100] += 1000
    blank.workspace.open_source(Source.of(make_table(x=x, y=y)))
    blank.settle()
    view = blank.results.data
    assert view.table.index(999_999, 0).data() == f"{x[-1]:.10g}"
    assert 20_000 <= len(drawn(view)[1]) <= 21_000
    assert y[5] in drawn(view)[1]
    view.suspects.all.click()
    assert blank.workspace.settings.dataset().exclude == ",".join(map(str, range(6, 1_000_000, 100)))


def test_an_ambiguous_file_is_settled_beside_its_lines_and_choices_are_kept(blank, tmp_path):
    rows = [f"{row % 7};{1 + row % 3},{100 + 7 * row};{row * row % 11};{row % 5};{row % 13}" for row in range(60)]
    (tmp_path / "a.csv").write_text("\n".join(["a;b;c;d;e", *rows]).replace(";", "\t"))
    blank.open(tmp_path / "a.csv")
    view, columns = blank.results.data, blank.sidebar.dataset.columns
    assert view.alert.isVisible()
    assert "1,100" in view.alert.text()
    assert view.lines.isVisible()
    assert [name for name, label in view.bar.labels.items() if label.property("look")] == ["decimal"]
    for name, role, ticked in (("a", TARGET, True), ("e", TARGET, False), ("c", INPUT, False)):
        columns.tick(name, role, ticked)
    blank.set(exclude="4", test_share=0.3)
    for mark, value in (("comma", "1.1"), ("point", "1100")):
        view.bar.fields["decimal"].put(mark)
        blank.settle()
        assert cells(view.table)[0][1] == value
        assert not view.alert.isVisible()
        chosen = blank.workspace.settings.dataset()
        assert (chosen.target, chosen.inputs, chosen.exclude, chosen.test_share) == (("a",), ("b", "d", "e"), "4", 0.3)
    view.bar.fields["header_row"].put(3)
    blank.settle()
    assert len(blank.workspace.source.table) == 58
    assert blank.workspace.settings.dataset().exclude == ""


def test_a_failed_reading_keeps_its_controls_and_the_open_table(user):
    view, source = user.results.data, user.workspace.source
    view.bar.fields["header_row"].put(5000)
    user.settle()
    assert user.workspace.source is source
    assert all(part.isVisible() for part in (view.alert, view.bar, view.unread, view.back))
    assert first_lines(view.unread, 1) == ["1 │ x1,x2,y"]
    view.back.click()
    assert view.grid.isVisible()
    assert view.bar.fields["header_row"].get() == ""
    view.bar.fields["header_row"].put("x")
    user.settle()
    assert "whole number" in view.alert.text()


def test_a_first_file_that_fails_is_rescued_by_an_override(blank, tmp_path):
    (tmp_path / "a.txt").write_text("x|y\n" + "".join(f"{row}|{row * row}\n" for row in range(30)))
    blank.workspace.open_table(Origin((tmp_path / "a.txt",), reading=ReadingSettings(header_row=99)))
    blank.settle()
    view = blank.results.data
    assert view.unread.isVisible()
    assert not any(part.isVisible() for part in (view.back, blank.sidebar, blank.results.summary.title))
    view.bar.fields["header_row"].put(1)
    blank.settle()
    assert cells(view.table)[3] == ["3", "9"]
    assert blank.sidebar.isVisible()


def test_the_tree_shows_shapes_and_opens_what_is_clicked(blank, tmp_path):
    with h5py.File(tmp_path / "two.h5", "w") as file:
        for group, rows in (("day/cold", 40), ("day/warm", 25)):
            file[group] = np.rec.fromarrays(np.random.default_rng(rows).random((2, rows)), names="x,y")
    blank.open(tmp_path / "two.h5")
    tree = blank.results.data.tree
    assert (tree.isVisible(), tree.switch.text()) == (False, 'Table "day/cold": choose another')
    tree.switch.click()
    blank.settle()
    assert tree.isVisible()
    for name, rows in (("day/warm", 25), ("day/cold", 40)):
        item = tree.items_by_name[name]
        assert (item.parent().text(0), item.text(1).split()[0]) == ("day", str(rows))
        blank.qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=tree.visualItemRect(item).center())
        blank.settle()
        assert blank.results.data.table.rowCount() == rows
        assert tree.selectedItems() == [item]


@pytest.mark.parametrize(("name", "rows"), [("table 1", 10), ("table 2", 30)])
def test_a_texts_tables_are_offered_and_a_click_settles_the_doubt(blank, tmp_path, name, rows):
    blank.open(two_tables(tmp_path / "a.txt", 1))
    view, tree = blank.results.data, blank.results.data.tree
    assert "2 tables" in view.alert.text()
    assert view.lines.isVisible()
    assert marked(view.lines) == list(range(15, 46))
    spot = tree.visualItemRect(tree.items_by_name[name]).center()
    blank.qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    blank.settle()
    assert (view.table.rowCount(), view.alert.isVisible()) == (rows, False)


def test_picked_lines_are_read_and_remembered_for_a_file_like_it(blank, new_user, tmp_path):
    blank.open(two_tables(tmp_path / "a.txt", 1))
    lines = blank.results.data.lines
    for row, keys in ((1, Qt.KeyboardModifier.NoModifier), (11, Qt.KeyboardModifier.ShiftModifier)):
        lines.list.scrollTo(lines.model.index(row))
        spot = lines.list.visualRect(lines.model.index(row)).center()
        blank.qtbot.mouseClick(lines.list.viewport(), Qt.MouseButton.LeftButton, keys, spot)
    assert lines.pick.text() == "Read lines 2 to 12"
    lines.pick.click()
    blank.settle()
    assert (blank.workspace.source.table.names, marked(lines)) == (("T", "offset"), list(range(2, 13)))

    user = new_user()
    user.open(two_tables(tmp_path / "b.txt", 4))
    assert (user.workspace.source.table.names, marked(user.results.data.lines)) == (("T", "offset"), list(range(5, 16)))
    user.results.data.bar.fields["lines"].put("")
    user.settle()
    assert user.workspace.source.table.names == ("rate", "stress", "heat")


def test_a_file_that_does_not_fit_is_named_and_one_click_leaves_it_out(blank, tmp_path):
    rows = [(x, x * x) for x in range(20)]
    paths = [write(tmp_path / f"{name}.csv", "x,y (V)", rows) for name in "abc"]
    blank.drop(*paths, write(tmp_path / "odd.csv", "p,q", rows))
    view = blank.results.data
    assert "odd.csv" in view.alert.text()
    blank.qtbot.mouseClick(view.leave_out, Qt.MouseButton.LeftButton)
    blank.settle()
    assert len(blank.workspace.source.table) == 60
    assert "odd.csv" in view.left_out.text()
    assert not view.leave_out.isVisible()


@pytest.mark.parametrize("how", ["drop", "choose", "folder"])
def test_several_files_are_stacked(blank, tmp_path, how):
    paths = [write(tmp_path / f"{name}.csv", "x,y", [(x, x * x) for x in range(20)]) for name in "ab"]
    if how == "drop":
        blank.drop(*paths)
    elif how == "choose":
        blank.open(paths)
    else:
        blank.file = tmp_path
        blank.take_dialogs()
        blank.window.commands.open_folder.trigger()
    blank.settle()
    table = blank.workspace.source.table
    assert [name[0] for name in table.column(table.stacked_by).values] == ["a"] * 20 + ["b"] * 20
    assert first_lines(blank.results.data.lines, 1) == ["1 │ x,y"]


def test_ctrl_v_pastes_a_table_except_into_a_text_field(user):
    def paste(widget, text):
        QApplication.clipboard().setText(text)
        widget.setFocus()
        user.qtbot.keyClick(widget, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        user.settle()

    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    view, source = user.results.data, user.workspace.source
    paste(user.sidebar.fields["test_share"].widget, "0.3")
    assert (user.workspace.source, user.workspace.settings.dataset().test_share) == (source, 0.3)
    paste(view.grid, " ")
    assert "clipboard holds no table" in user.window.alert.text()
    paste(view.grid, "u\tv\r\n1,5\t2\r\n2,5\t7\r\n3,5\t4\r\n")
    assert cells(view.table) == [["1.5", "2"], ["2.5", "7"], ["3.5", "4"]]
    view.bar.fields["header_row"].put(2)
    user.settle()
    assert view.table.rowCount() == 2


def test_reading_shows_progress_and_cancel_keeps_the_earlier_table(user, log, monkeypatch):
    def endless(paths, reading, watch):
        while True:
            watch(0.4)
            Event().wait(0.005)

    monkeypatch.setattr("wdgui.gui.state.origin.read", endless)
    source, commands = user.workspace.source, user.window.commands
    user.window.open(log)
    user.wait_until(lambda: commands.progress.text() == "40% · reading")
    assert not commands.train.isEnabled()
    user.click("cancel")
    user.settle()
    assert user.workspace.source is source
    assert user.results.data.table.columnCount() == 3
    assert commands.train.isEnabled()
    assert not commands.cancel.isVisible()
    assert not user.window.alert.isVisible()


def test_the_selected_row_shows_classes_labels_and_gaps(blank, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200).round(3)
    rows = [
        [*row]
        for row in zip(x, rng.random(200), rng.choice(["p", "q"], 200), np.where(x > 0, "up", "down"), strict=True)
    ]
    for row in rows[::5]:
        row[1] = ""
    blank.open(write(tmp_path / "a.csv", "x,gap,kind,side", rows))
    run = blank.train(method="fixed", epochs=50)
    assert locate(run.dataset, 0)[1] == 0
    blank.results.row.show_row(run, 0)
    lines = dict(cells(blank.results.row.values.model()))
    chances = run.evaluation.predicted[0]
    assert (lines["gap"], lines["kind"], lines["side"]) == ("missing", rows[0][2], rows[0][3])
    assert lines["predicted"] == run.classes[chances.argmax()]
    assert lines["chance of up"] == f"{chances[run.classes.index('up')]:.1%}"
