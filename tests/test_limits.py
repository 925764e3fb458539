"""Every refusal, in one child process with a cap on its memory and on each case's processor time.

The child is this file, run as a program.
"""

import gzip
import json
import re
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import h5py
import numpy as np
import openpyxl
import pytest
from odf import opendocument
from odf import table as sheets

import wdgui
from wdgui.data.dataset import prepare
from wdgui.methods.sizes import PopulationSize
from wdgui.model.network import Architecture
from wdgui.run.checkpoint import Checkpoint
from wdgui.session import checkpoints
from wdgui.settings import OPTIMIZERS, Settings
from wdgui.tables.readers import as_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")

RELEASED = Path(__file__).parent / "session" / "released" / "format-1.h5"
MEMORY_CAP, SECONDS = 2**30, 10


def text(content):
    path = Path("a.csv")
    path.write_bytes(content)
    wdgui.read(path)


def huge_text():
    with Path("a.csv").open("wb") as file:
        file.truncate(2_000_000_001)
    wdgui.read("a.csv")


def array(shape):
    with h5py.File("a.h5", "w") as file:
        file.create_dataset("x", shape, "i1", chunks=(1, 9))[0, 0] = 1
    wdgui.read("a.h5")


def many_arrays():
    with h5py.File("a.h5", "w") as file:
        file["x"] = [1, 2]
        for number in range(100_000):
            file.id.links.create_soft(b"%d" % number, b"x")
    wdgui.read("a.h5")


def many_files():
    Path("folder").mkdir()
    for number in range(10_001):
        Path(f"folder/{number}.csv").touch()
    wdgui.read("folder")


def far_xlsx():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save("a.xlsx")
    wdgui.read("a.xlsx")


def repeated_ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), sheets.Table(name="data")
    book.spreadsheet.addElement(sheet)
    sheet.addElement(row := sheets.TableRow(numberrowsrepeated=10**6))
    row.addElement(sheets.TableCell(numbercolumnsrepeated=1000, valuetype="float", value=1))
    book.save("a.ods")
    wdgui.read("a.ods")


def far_xlsb():
    cells = b"".join(struct.pack("<BBIBBIId", 0, 4, r, 5, 16, c, 0, 1.0) for r, c in ((0, 0), (10**6, 16_000)))
    with zipfile.ZipFile("a.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
        archive.writestr("xl/worksheets/sheet1.bin", cells)
    wdgui.read("a.xlsb")


def xls(records):
    """Write a compound file by hand: its header, then sectors for the allocation table, directory and stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, 1, 0, 4096, end, 0, end, 0, 0)
    chains = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)
    directory = b"".join(
        struct.pack("<64sH2B3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, free, *rest)
        for name, kind, *rest in (("Root Entry", 5, 1, end, 0), ("Workbook", 2, free, 2, 4096))
    )
    sectors = (header.ljust(512, b"\xff"), chains.ljust(512, b"\xff"), directory.ljust(512, b"\0"))
    Path("a.xls").write_bytes(b"".join(sectors) + records.ljust(4096, b"\0"))
    wdgui.read("a.xls")


def declare_rows(group, name, written=0, **storage):
    del group[name]
    group.create_dataset(name, (10**9,), "i8", chunks=(10**6,), **storage)[:written] = 1


def huge_session():
    with h5py.File(shutil.copyfile(RELEASED, "session.h5"), "a") as file:
        declare_rows(file["runs/fixed/dataset"], "rows", 1, compression="gzip")
    wdgui.load("session.h5")


def huge_checkpoint():
    run = wdgui.load(shutil.copyfile(RELEASED, "session.h5"), "fixed")
    checkpoints.write("session.h5", Checkpoint(*(getattr(run, name) for name in Checkpoint.__dataclass_fields__)))
    with h5py.File(checkpoints.place("session.h5", run.identifier), "a") as file:
        declare_rows(file["training"], "predictions")
    with patch("logging.Logger.warning") as warning:
        assert checkpoints.latest("session.h5", run) is run
    raise wdgui.UserError(str(warning.call_args))


def prepared(columns, **settings):
    prepare(as_table(columns), Settings.of(target="y", **settings).dataset)


def with_free_memory(available, work, *arguments):
    with patch("psutil.virtual_memory", return_value=SimpleNamespace(available=available)):
        work(*arguments)


def job(hidden, networks, rows, optimizer):
    PopulationSize(Architecture(10, hidden, 1), networks, rows).check(OPTIMIZERS[optimizer])


def labels(count):
    return np.repeat([f"kind {number}" for number in range(count)], 10)


CASES = {
    "file size": (huge_text, "limit of 2 GB"),
    "gzip": (lambda: text(gzip.compress(b"1,2\n" * 250_000) * 3000), "unpacks to over"),
    "endless line": (lambda: text(b"a" * 30_000_000), "line over the limit of 4 MB"),
    "endless later line": (lambda: text(b"x,y\n1,2\n" + b"1" * 5_000_000), "line over the limit of 4 MB"),
    "endless UTF-16 line": (lambda: text(("ab c" * 1_100_000).encode("utf-16")), "line over the limit of 4 MB"),
    "columns": (lambda: text((b"1," * 10**6 + b"1\n") * 3), "limit of 100,000 columns"),
    "aligned columns": (lambda: text((b"1 " * 10**6 + b"\n") * 3), "limit of 100,000 columns"),
    "padding": (lambda: text((b"1,2" + b"," * 20_000 + b"\n") * 20 + b"1,2\n" * 200_000), "30,000,000 empty cells"),
    "values": (lambda: array((3, 10**8)), "limit of 250,000,000 values"),
    "unpacked": (lambda: array((10**7, 10)), "limit of 400 MB"),
    "arrays": (many_arrays, "limit of 100,000 groups and arrays"),
    "files": (many_files, "limit of 10,000"),
    "xlsx": (far_xlsx, "limit of 30,000,000 cells"),
    "ods": (repeated_ods, "limit of 30,000,000 cells"),
    "xlsb": (far_xlsb, "limit of 30,000,000 cells"),
    "xls cell": (lambda: xls(struct.pack("<5Hd", 0x203, 14, 65_535, 65_535, 0, 1)), "limit of 30,000,000 cells"),
    "xls size": (lambda: xls(struct.pack("<2H2I3H", 0x200, 14, 0, 2**31, 0, 256, 0)), "limit of 30,000,000 cells"),
    "session": (huge_session, "damaged.*declares 8,000,000,000 bytes"),
    "checkpoint": (huge_checkpoint, "damaged.*declares 8,000,000,000 bytes"),
    "lags": (lambda: prepared({"y": np.sin(np.arange(600_000))}, lags=1000), "limit of 500,000,000 values"),
    "categories": (lambda: prepared({"x": labels(201), "y": np.arange(2010)}, inputs="x"), "200"),
    "classes": (lambda: prepared({"x": np.sin(np.arange(510)), "y": labels(51)}), "50"),
    "networks": (lambda: Settings.of(networks=10_001), "to 10000"),
    "units": (lambda: Settings.of(hidden=1025), "to 1024"),
    "weights": (lambda: job((1024, 1024), 50, 100, "rprop"), "limit of 50,000,000 weights"),
    "L-BFGS": (lambda: job((1024, 1024), 5, 100, "lbfgs"), "limit of 4,000,000 weights"),
    "BFGS": (lambda: job((1024,), 1, 100, "bfgs"), "limit of 8,137 weights"),
    "Jacobian": (lambda: job((100,), 1, 10**5, "lm"), "50,000,000 weights × rows"),
    "networks × rows": (
        lambda: with_free_memory(8e9, job, (8,), 1000, 10**6, "adam"),
        "available.*ulimit -v",
    ),
    "units × rows": (
        lambda: with_free_memory(8e9, job, (1024,), 1, 10**6, "rprop"),
        "available.*ulimit -v",
    ),
    "memory for arrays": (lambda: with_free_memory(2e8, array, (10**6, 20)), "0.2 GB is available"),
    "memory for text": (lambda: with_free_memory(1e8, text, b"1,2\n" * 5_000_000), "0.1 GB is available"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    command, folder = [sys.executable, __file__], tmp_path_factory.mktemp("limits")
    child = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, check=False)
    shutil.rmtree(folder)
    return dict(map(json.loads, child.stdout.splitlines())), child.stderr


@pytest.mark.parametrize("case", CASES)
def test_a_refusal_names_its_limit_and_needs_little(answers, case):
    messages, errors = answers
    assert re.search(CASES[case][1], messages.get(case, "")), errors


if __name__ == "__main__":
    import resource
    import signal
    import traceback

    import psutil

    cap = psutil.Process().memory_info().vms + MEMORY_CAP
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for name, (attempt, _) in CASES.items():
        signal.setitimer(signal.ITIMER_PROF, SECONDS)  # which ends the process
        try:
            attempt()
        except wdgui.UserError as error:
            print(json.dumps([name, str(error)]), flush=True)
        except Exception:
            traceback.print_exc()
