import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QMimeData, QPointF, Qt, QThread, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from wdgui.gui.shell.window import Window

PATIENCE_MS = 120_000


class User:
    """Works a window as a person would, and answers its dialogs."""

    def __init__(self, qtbot, monkeypatch):
        self.qtbot = qtbot
        self.window = Window()
        self.workspace, self.sidebar, self.results = self.window.workspace, self.window.sidebar, self.window.results
        self.answer, self.questions, self.file = QMessageBox.StandardButton.Discard, [], ""
        self._monkeypatch = monkeypatch
        self.window.show()

    def take_dialogs(self):
        def question(parent, title, text, *more):
            self.questions.append(text)
            return self.answer

        self._monkeypatch.setattr(QMessageBox, "question", question)
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self._monkeypatch.setattr(QFileDialog, dialog, lambda *_, **__: (str(self.file), ""))
        files = self.file if isinstance(self.file, list) else [self.file]
        self._monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(file) for file in files], ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(self.file))

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        self.qtbot.wait(1)
        pauses = (self.sidebar.pause, self.results.data.bar.pause, self.results.data.recipe.pause)
        self.wait_until(lambda: not (self.working or any(p.isActive() for p in pauses) or self.results.stale))

    @property
    def working(self):
        return self.workspace.workers.busy or self.workspace.workers.computing or self.window.output_commands.busy

    def click(self, action):
        self.take_dialogs()
        button = self.window.commands.toolbar.widgetForAction(getattr(self.window.commands, action))
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def open(self, path):
        self.file = path
        self.click("open")
        self.settle()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        drop = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), *drop))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *drop))
        self.settle()

    def save(self, path):
        self.file = path
        self.click("save")
        self.settle()

    def set(self, **values):
        for name, value in values.items():
            self.sidebar.fields[name].put(value)

    def train(self, **values):
        self.set(**values)
        self.click("train")
        self.settle()
        return self.workspace.runs.focus

    def start_long_run(self):
        self.set(method="fixed", epochs=10**9, tolerance=0)
        self.click("train")
        self.wait_until(lambda: self.workspace.workers.training.progress.history.curves and self.plot("Training", 0))

    def plot(self, tab, index):
        """Return the x and y of what a plot holds, by key."""
        items = self.results.plots[tab][index].items_drawn
        return {key: item.getData() for key, item in items.items() if hasattr(item, "getData")}

    def show_tab(self, title):
        tabs = self.results.tabs
        tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(title))
        self.settle()

    def everything_drawn(self):
        drawn = {}
        for tab, plots in self.results.plots.items():
            self.show_tab(tab)
            drawn |= {(tab, n, key): data for n in range(len(plots)) for key, data in self.plot(tab, n).items()}
        return drawn

    def close(self):
        self.take_dialogs()
        return self.window.close()


@pytest.fixture(autouse=True)
def data_folder(monkeypatch, tmp_path_factory):
    """Keep the windows, and those of subprocesses, out of the user's own data folder."""
    home = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("WDGUI_DATA", str(home / "wdgui"))
    return home / "wdgui" / "unsaved"


@pytest.fixture
def new_user(qtbot, monkeypatch):
    users = []

    def make():
        users.append(User(qtbot, monkeypatch))
        return users[-1]

    yield make
    for user in users:
        user.answer = QMessageBox.StandardButton.Discard
        user.close()
        assert not any(thread.isRunning() for thread in user.window.findChildren(QThread))
        user.window.deleteLater()
    qtbot.wait(1)


@pytest.fixture
def user(new_user, bilinear_file):
    """Someone who has just opened a table."""
    user = new_user()
    user.open(bilinear_file)
    return user
