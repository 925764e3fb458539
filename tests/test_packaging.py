import re
import runpy
import subprocess
import sys
from pathlib import Path
from shutil import copytree

import pytest

from wdgui.cli import main
from wdgui.cli.self_test.checks import Checks
from wdgui.cli.self_test.samples import FILTERS, WRITERS
from wdgui.tables.readers.formats import FORMATS, format_of
from wdgui.tables.readers.formats.hdf5 import RARE_FILTERS

PACKAGING = Path(__file__).parents[1] / "packaging"


def test_the_self_test_has_a_sample_of_every_format(tmp_path):
    for name, write in WRITERS.items():
        write(tmp_path / name)
    assert {format_of(path) for path in tmp_path.iterdir()} == {*FORMATS, None}


def test_the_self_test_names_each_failure_and_goes_on(monkeypatch, capsys):
    checks = {"raises": lambda: __import__("absent"), "wrong": lambda: False, "right": lambda: True}
    monkeypatch.setattr(Checks, "all", lambda _: checks)
    assert main(["self-test"]) == 1
    printed = capsys.readouterr()
    assert printed.out == "raises: FAILED\nwrong: FAILED\nright: ok\nFailed: raises, wrong.\n"
    assert "No module named 'absent'" in printed.err


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("PySide6/Qt/plugins/platforms/libqxcb.so", True),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/plugins/platforms/qwindows.dll", True),
        ("PySide6/plugins/iconengines/qsvgicon.dll", True),
        ("PySide6/Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so", False),
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/Qt/plugins/vectorimageformats/libqlottievectorimage.so", False),
    ],
)
def test_the_executable_keeps_each_platform_and_no_gpl_plug_in(path, kept):
    is_used = runpy.run_path(str(PACKAGING / "bundle_trimming.py"))["is_used"]
    assert is_used((path, "", "BINARY")) == kept


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are Linux's")
def test_the_menu_entry_escapes_its_folder(tmp_path):
    folder = copytree(PACKAGING / "linux", tmp_path / "mät 5% $a")
    (folder / "wdgui.svg").write_text("<svg/>")
    subprocess.run(["sh", folder / "add-to-menu.sh"], env={"XDG_DATA_HOME": str(tmp_path)}, check=True)
    lines = (tmp_path / "applications/wdgui.desktop").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith("Exec")] == [rf'Exec="{tmp_path}/mät 5%% \\$a/wdgui" %f']


def test_figures_are_saved_without_the_modules_that_the_executable_leaves_out():
    program = f"""
import runpy, sys
sys.modules.update(dict.fromkeys(runpy.run_path({str(PACKAGING / "bundle_trimming.py")!r})["EXCLUDED_MODULES"]))
from wdgui.plots.description import Plot
from wdgui.plots.paper import rendered
print([rendered(Plot(title="λ"), suffix)[1:4] for suffix in (".png", ".pdf", ".svg")])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "[b'PNG', b'PDF', b'?xm']"


def test_the_executable_keeps_just_the_filters_that_the_self_test_tries():
    import hdf5plugin

    is_used = runpy.run_path(str(PACKAGING / "bundle_trimming.py"))["is_used"]
    kept = {name for name in hdf5plugin.FILTERS if is_used((f"hdf5plugin/plugins/libh5{name}.so", "", "BINARY"))}
    assert kept == {getattr(hdf5plugin, name).filter_name for name in FILTERS}
    assert {number for name, number in hdf5plugin.FILTERS.items() if name not in kept} == set(RARE_FILTERS)


@pytest.mark.parametrize("name", WRITERS)
def test_each_sample_of_the_self_test_is_read(tmp_path, name):
    assert Checks(tmp_path).reads(name)


def test_the_executable_leaves_out_no_part_of_scipy_that_the_source_imports():
    root = Path(__file__).parents[1]
    excluded = runpy.run_path(str(root / "packaging" / "bundle_trimming.py"))["EXCLUDED_MODULES"]
    sources = "".join(path.read_text(encoding="utf-8") for path in (root / "wdgui").rglob("*.py"))
    imported = set(re.findall(r"(?:from|import) (scipy[.\w]+)", sources))
    assert imported
    assert imported.isdisjoint(excluded)
