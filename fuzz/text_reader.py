"""Fuzz the text reader. An input is a file; if it begins with 0x01, its next five bytes choose the settings."""

import sys
import tempfile
from pathlib import Path

import atheris
from harness import run

with atheris.instrument_imports(include=["wdgui"]):
    from wdgui.settings import ReadingSettings
    from wdgui.settings.reading import DATES, DECIMALS, SEPARATORS
    from wdgui.tables.readers import contents, read, read_like
    from wdgui.tables.readers.text.preview import raw_text

HEADER_ROWS = (None, 0, 1, 2, 3, 5, 12, 10**9)
LINES = ("", "", "2-", "3-9", "-4", "1-")
SEEDS = (
    "Dark\nx,y\n1,2\n2,3\n\nLamp\nx,y\n1,5\n2,6\n\n,1,2,3\nA,1,2,3\nB,4,5,6\n",
    "x,y\n1,2\n3,4.5\n5,NaN\n",
    '# title\n# rate = 5\nt;U;"a; b"\ns;mV;\n0,1;1.234,5;on\n0,2;2,5;"o""ff"\nMean;3;\n',
    "Date\tTime\tT [°C]\n03/04/2026\t10:00:01\t1e-3\n13/04/2026\t10:00:02 PM\t<0.1\n\nEnd of file\n",
    "[Header]\nname: run 7\n[Data]\n  a     b    c d\n" + "  1.0  2D+3   5 %\n" * 20 + "---\nk v\n1 2\n",
    "when|n\n2026-01-02T03:04:05.678+01:00|1\n2026-01-02T03:04:06Z|-\n",
    "Record Length: 3\nBoardID: 31\nChannel: 0\nEvent Number: 0\n1\n2\n3\n" * 3,
    "BOARD;ENERGY;SAMPLES\n" + "0;5;1;2;3;4;5;6;7;8;9;10;11;12\n" * 4,
)


def try_input(data: bytes) -> None:
    reading = ReadingSettings()
    if data.startswith(b"\x01") and len(data) > 5:
        choices = zip((SEPARATORS, DECIMALS, HEADER_ROWS, DATES, LINES), data[1:], strict=False)
        reading, data = ReadingSettings((), *(list(each)[byte % len(each)] for each, byte in choices)), data[6:]
    path.write_bytes(data)
    raw_text([path], reading)
    table = read(path, reading)
    for entry in contents(path):
        read(path, ReadingSettings(select=(entry.name,)))
    if reading.lines:
        read_like(path, table.reading)
    assert {column.values.shape for column in table.columns} == {(len(table),)}
    assert len(set(table.names)) == len(table.names)


if __name__ == "__main__":
    if (corpus := Path(sys.argv[1])).is_dir():
        for number, seed in enumerate(SEEDS):
            (corpus / f"seed-{number}").write_text(seed, "utf-8")
            (corpus / f"seed-{number}-set").write_text("\x01" + chr(number) * 5 + seed, "utf-8")
        for encoding in ("utf-16", "utf-16-le", "cp1252"):
            (corpus / f"seed-{encoding}").write_text(SEEDS[3], encoding)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.txt"
        run(try_input, "-max_len=2048")
