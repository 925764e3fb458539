"""One small table, written in every format that wdgui reads. A missing library fails only its own writer."""

import gzip
import json
import struct
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from wdgui.cli.self_test import instruments
from wdgui.tables.table import Column, Table
from wdgui.tables.writers.workbook import writing_workbook

COLUMNS: dict[str, Any] = {"x": np.arange(300.0), "y": np.arange(300.0) ** 2 % 7}  # enough for ROOT to compress
ROWS = np.column_stack(list(COLUMNS.values())).astype(int).tolist()
FILTERS = ("Blosc", "Blosc2", "Bitshuffle", "BZip2", "LZ4", "Zstd")
OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def text(path: Path, encoding: str = "utf-8") -> None:
    path.write_text("x;y (°C)\n" + "".join(f"{x},0;{y},0\n" for x, y in ROWS), encoding)


def packed_text(path: Path) -> None:
    text(path)
    path.write_bytes(gzip.compress(path.read_bytes()))


def hdf5(path: Path, plugin: str = "") -> None:
    import h5py

    compression = getattr(import_module("hdf5plugin"), plugin)() if plugin else "gzip"
    with h5py.File(path, "w") as file:
        for name, values in COLUMNS.items():
            file.create_dataset(name, data=values, compression=compression)


def npy(path: Path) -> None:
    with path.open("wb") as file:
        np.save(file, np.array(ROWS))


def npz(path: Path) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, **COLUMNS)


def matlab(path: Path) -> None:
    import scipy.io
    import scipy.sparse

    skipped = {"sparse": scipy.sparse.csc_array(np.eye(2)), "setup": {"gain": 2.0, "name": "a"}}
    scipy.io.savemat(path, COLUMNS | skipped, appendmat=False, do_compression=True)


def matlab_hdf5(path: Path) -> None:
    import h5py

    with h5py.File(path, "w", userblock_size=512) as file:
        file.update({name: values[None] for name, values in COLUMNS.items()})
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


def tdms(path: Path) -> None:
    import nptdms

    with nptdms.TdmsWriter(path) as file:
        file.write_segment([nptdms.ChannelObject("log", name, values) for name, values in COLUMNS.items()])


def root_tree(path: Path, compression: str) -> None:
    import uproot

    with path.open("w+b") as stream, uproot.recreate(stream, compression=getattr(uproot, compression)(1)) as file:
        file.mktree("events", dict.fromkeys(COLUMNS, float)).extend(COLUMNS)


def root_ntuple(path: Path) -> None:
    import uproot

    with path.open("w+b") as stream, uproot.recreate(stream) as file:
        file.mkrntuple("events", COLUMNS)


def netcdf(path: Path) -> None:
    import scipy.io

    with scipy.io.netcdf_file(path, "w") as file:
        file.createDimension("row", len(ROWS))
        for name, values in COLUMNS.items():
            file.createVariable(name, "d", ("row",))[:] = values


def parquet(path: Path) -> None:
    from arro3 import core, io

    io.write_parquet(core.Table.from_pydict(COLUMNS), path, compression="snappy")


def json_lines(path: Path) -> None:
    path.write_text("".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in ROWS))


def arff(path: Path) -> None:
    header = "@relation log\n@attribute x real\n@attribute y real\n@data\n"
    path.write_text(header + "".join(f"{x},{y}\n" for x, y in ROWS))


def excel(path: Path) -> None:
    with writing_workbook(path) as writer:
        writer.write(Table(path.name, tuple(Column(*each) for each in COLUMNS.items())))


def excel_97(path: Path) -> None:
    """BIFF8 records, as the one stream of a compound file: its allocation table, its directory, and then the stream."""

    def record(kind: int, layout: str = "", *values: Any) -> bytes:
        return struct.pack(f"<2H{layout}", kind, struct.calcsize(f"<{layout}"), *values)

    def entry(name: str, kind: int, child: int, sector: int, size: int) -> bytes:
        encoded = name.encode("utf-16-le")
        return struct.pack("<64sH2B3i36xiQ", encoded, len(encoded) + 2, kind, 1, -1, -1, child, sector, size)

    book = record(0x809, "2H12x", 0x600, 5) + record(0x85, "I4B3s", 39, 0, 0, 3, 0, b"log") + record(0xA)
    cells = [record(0x204, "4HB1s", 0, place, 0, 1, 0, name.encode()) for place, name in enumerate(COLUMNS)]
    cells += [record(0x203, "3Hd", row + 1, place, 0, value) for (row, place), value in np.ndenumerate(ROWS)]
    stream = book + record(0x809, "2H12x", 0x600, 16) + b"".join(cells) + record(0xA)
    sectors = -(-len(stream) // 512)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
    header += struct.pack("<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, -2, 0, -2, 0, 0)
    chains = np.array([-3, -2, *range(3, sectors + 2), -2], "<i4").tobytes()
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, len(stream))
    start = header.ljust(512, b"\xff") + chains.ljust(512, b"\xff") + directory.ljust(512, b"\0")
    path.write_bytes(start + stream.ljust(512 * sectors, b"\0"))


def excel_binary(path: Path) -> None:
    """BIFF12 records, each led by its kind and its length in groups of seven bits."""

    def record(kind: int, layout: str = "", *values: Any, texts: tuple[str, ...] = ()) -> bytes:
        body = struct.pack(f"<{layout}", *values)
        body += b"".join(struct.pack("<I", len(each)) + each.encode("utf-16-le") for each in texts)
        return bytes([kind | 0x80, kind >> 7] if kind > 0x7F else [kind]) + bytes([len(body)]) + body

    lines = [[record(6, "2I", place, 0, texts=(name,)) for place, name in enumerate(COLUMNS)]]
    lines += [[record(5, "2Id", place, 0, value) for place, value in enumerate(row)] for row in ROWS]
    cells = b"".join(record(0, "I13x", number) + b"".join(line) for number, line in enumerate(lines))
    start = record(0x81) + record(0x94, "4I", 0, len(ROWS), 0, 1) + record(0x91)
    link = f'<Relationships><Relationship Id="a" Type="{OFFICE}/{{}}" Target="{{}}"/></Relationships>'.format
    members = {
        "_rels/.rels": link("officeDocument", "xl/workbook.bin"),
        "xl/_rels/workbook.bin.rels": link("worksheet", "worksheets/sheet1.bin"),
        "xl/workbook.bin": record(0x9C, "2I", 0, 1, texts=("a", "log")) + record(0x90) + record(0x84),
        "xl/worksheets/sheet1.bin": start + cells + record(0x92) + record(0x82),
    }
    _zipped(path, members)


def open_document(path: Path) -> None:
    name = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    lines = [map(name, COLUMNS), *(map(number, row) for row in ROWS)]
    rows = "".join(f"<table:table-row>{''.join(cells)}</table:table-row>" for cells in lines)
    spaces = " ".join(f'xmlns:{space}="{OPEN_DOCUMENT}:{space}:1.0"' for space in ("office", "table"))
    sheet = f'<table:table table:name="log">{rows}</table:table>'
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{sheet}</office:document-content>",
    }
    _zipped(path, members)


def _zipped(path: Path, members: Mapping[str, Any]) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def _written(content: Callable[[np.ndarray], bytes], path: Path) -> None:
    path.write_bytes(content(COLUMNS["y"]))


WRITERS: dict[str, Callable[[Path], None]] = {
    **{f"text in {name}": partial(text, encoding=name) for name in ("UTF-8", "UTF-16", "Windows-1252")},
    "gzip": packed_text,
    "Excel, as wdgui writes it": excel,
    "Excel 97": excel_97,
    "Excel binary": excel_binary,
    "OpenDocument": open_document,
    "HDF5": hdf5,
    **{f"HDF5 in {name}": partial(hdf5, plugin=name) for name in FILTERS},
    "npy": npy,
    "npz": npz,
    "MATLAB 5": matlab,
    "MATLAB 7.3": matlab_hdf5,
    "TDMS": tdms,
    **{f"ROOT tree in {name}": partial(root_tree, compression=name) for name in ("ZLIB", "LZMA", "LZ4", "ZSTD")},
    "ROOT RNTuple": root_ntuple,
    "classic netCDF": netcdf,
    "Parquet": parquet,
    "JSON lines": json_lines,
    "ARFF": arff,
    **{name: partial(_written, content) for name, content in instruments.CONTENTS.items()},
}
