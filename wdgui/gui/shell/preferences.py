"""What the window remembers from one start to the next, in the user's data folder."""

import json
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings, QSize, Signal
from PySide6.QtWidgets import QMainWindow, QSplitter

from wdgui.folders import data_folder

MOST_RECENT = 10
WINDOW_SIZE = (1340, 720)


class Preferences(QObject):
    """A value that is absent or damaged reads as its default, and one that cannot be written is forgotten."""

    recent_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._store = QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat, self)

    @property
    def recent(self) -> list[Path]:
        """Return the files that were opened or saved, the latest first."""
        return self._paths("recent")

    @property
    def folder(self) -> Path:
        """Return where the file dialogs start."""
        return next(iter(self._paths("folder")), None) or Path.cwd()

    @property
    def theme(self) -> str:
        return str(self._store.value("theme"))

    def set_folder(self, folder: Path) -> None:
        self._put_paths("folder", [folder.absolute()])

    def add_recent(self, path: Path) -> None:
        self.set_folder(path.parent)
        self.set_recent(list(dict.fromkeys([path.absolute(), *self.recent])))

    def set_recent(self, paths: list[Path]) -> None:
        self._put_paths("recent", paths[:MOST_RECENT])
        self.recent_changed.emit()

    @property
    def picked_lines(self) -> tuple[str, ...]:
        """Return the lines that the user has picked in files, with their landmarks, the latest first."""
        return tuple(self._texts("lines"))

    def add_picked_lines(self, lines: str) -> None:
        self.put("lines", json.dumps(list(dict.fromkeys([lines, *self.picked_lines]))[:MOST_RECENT]))

    def state(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def put(self, key: str, value: QByteArray | str) -> None:
        self._store.setValue(key, value)
        self._store.sync()

    def _paths(self, key: str) -> list[Path]:
        return list(map(Path, self._texts(key)))

    def _texts(self, key: str) -> list[str]:
        with suppress(ValueError, TypeError):
            return [text for text in json.loads(str(self._store.value(key))) if isinstance(text, str)]
        return []

    def _put_paths(self, key: str, paths: list[Path]) -> None:
        self.put(key, json.dumps(list(map(str, paths))))  # as JSON, a name in another encoding survives Qt


class WindowLayout:
    """Restores the window's place and size, and the splitters that it is given to keep."""

    def __init__(self, window: QMainWindow, store: Preferences) -> None:
        self._window, self._store = window, store
        self._splitters: dict[QSplitter, list[int]] = {}  # with their default sizes
        window.resize(*WINDOW_SIZE)
        window.restoreGeometry(store.state("geometry"))  # Qt brings it onto a screen that is there

    def keep(self, splitter: QSplitter, sizes: list[int]) -> None:
        self._splitters[splitter] = sizes
        splitter.setSizes(sizes)
        splitter.restoreState(self._store.state(splitter.objectName()))
        splitter.setHandleWidth(1)  # a saved layout holds a width too

    def save(self) -> None:
        self._store.put("geometry", self._window.saveGeometry())
        for splitter in self._splitters:
            self._store.put(splitter.objectName(), splitter.saveState())

    def reset(self) -> None:
        window = self._window
        window.showNormal()
        for splitter, sizes in self._splitters.items():
            splitter.setSizes(sizes)
        room = window.screen().availableGeometry()
        window.resize(QSize(*WINDOW_SIZE).boundedTo(room.size()))
        spare = (room.size() - window.frameSize()) / 2
        window.move(room.left() + max(spare.width(), 0), room.top() + max(spare.height(), 0))
