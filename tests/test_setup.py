import os
import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest

ROOT = Path(__file__).parents[1]
SCRIPT = ROOT / "scripts" / "setup.sh"
ATTEMPTS = ["-c constraints.txt -e .[dev]", "-e .[dev]", "-e ."]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs sh")
@pytest.mark.parametrize(("system", "folder"), [("", "bin"), ("Windows_NT", "Scripts")])
@pytest.mark.parametrize(("refused", "tried"), [("nothing", 1), ("constraints", 2), ("dev", 3), ("install", 3)])
def test_it_installs_what_pip_can(tmp_path, system, folder, refused, tried):
    python = tmp_path / ".venv" / folder / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\necho "$*"\ncase "$*" in *{refused}*) exit 1;; esac\n')
    python.chmod(0o755)
    environment = os.environ | {"OS": system}
    ended = subprocess.run(["sh", SCRIPT, "install"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    installs = [line for line in ended.stdout.splitlines() if line.startswith("-m pip ")]
    assert [line.partition("--prefer-binary ")[2] for line in installs] == ATTEMPTS[:tried]
    assert ("-m compileall" in ended.stdout) == (refused != "install")
    assert (ended.returncode != 0) == (refused == "install") == ("docs/install.md" in ended.stderr)


def test_the_recipe_for_windows_has_a_program_without_a_console(monkeypatch):
    for name in ("PyInstaller.utils.hooks", "bundle_icon", "bundle_licences", "bundle_trimming"):
        monkeypatch.setitem(sys.modules, name, MagicMock())
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "platform", "win32")
    given = {name: MagicMock() for name in ("Analysis", "PYZ", "COLLECT")}
    given |= {"EXE": lambda *_, name, console, **__: (name, console), "SPECPATH": ROOT / "packaging", "workpath": ""}
    runpy.run_path(str(ROOT / "packaging" / "wdgui.spec"), given)
    assert given["COLLECT"].call_args.args[:-1] == (("wdgui", True), ("wdgui-window", False))
