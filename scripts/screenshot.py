"""Take the README's picture of the window: xvfb-run -s "-screen 0 1366x768x24" python scripts/screenshot.py"""

from pathlib import Path

from PySide6.QtCore import QTimer

from wdgui.gui.application import application, open_window


def main() -> None:
    window = open_window(example="rivers")
    app, workspace = application(), window.workspace
    workspace.dataset_prepared.connect(lambda _: window.commands.train.trigger())
    workspace.runs_changed.connect(lambda: workspace.runs and QTimer.singleShot(1000, app.exit))
    app.exec()
    window.grab().save(str(Path(__file__).parents[1] / "docs" / "window.png"))
    workspace.shut_down()


if __name__ == "__main__":
    main()
