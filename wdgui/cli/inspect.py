"""Show what is read from a file, and what is skipped and why."""

import json
from argparse import ArgumentParser, Namespace

from wdgui.data.readers import read


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="Print one JSON object.")


def run(arguments: Namespace) -> None:
    table = read(arguments.file)
    columns = [{"name": c.name, "kind": c.kind, "unit": c.unit, "missing": int(c.missing.sum())} for c in table.columns]
    notes = [*table.notes, *(column.fault for column in table.columns if column.fault)]
    if arguments.json:
        print(json.dumps({"rows": len(table), "columns": columns, "notes": notes}))
        return
    cells = [list(columns[0]), *([str(value) for value in column.values()] for column in columns)]
    widths = [max(map(len, texts)) for texts in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
    print(f"{table.source}: {len(table):,} rows, {len(columns):,} columns", *lines, *notes, sep="\n")
