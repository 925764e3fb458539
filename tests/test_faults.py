import pytest

from wdgui import crash_log as faults
from wdgui.cli import main


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.setenv("WDGUI_LOGS", str(tmp_path / "logs"))
    return tmp_path / "logs" / "wdgui.log"


def test_a_command_prints_one_line_with_the_logs_path(log, monkeypatch, capsys):
    monkeypatch.setattr("wdgui.cli.inspect.run", lambda _: 1 / 0)
    assert main(["inspect", "any.csv"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.endswith(str(log))
    assert "Traceback" in log.read_text()
    assert "ZeroDivisionError" in log.read_text()


def test_the_log_does_not_grow_for_ever(log, monkeypatch):
    monkeypatch.setattr(faults, "LOG_BYTES", 1000)
    for number in range(50):
        faults.log(ValueError(f"100% fault {number}"))
    assert [file.stat().st_size <= 1000 for file in log.parent.iterdir()] == [True] * 4
    assert "100% fault 49" in log.read_text()


def test_a_log_that_cannot_be_written_is_no_further_fault(log):
    log.parent.write_text("not a folder")
    assert faults.log(ValueError()) is None
