"""JSON and JSON lines. A table is a list of records, a list of rows, or lists of one length side by side."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.readers.decoding import decoded
from wdgui.tables.readers.formats.arrays import TOP, Array, within
from wdgui.tables.readers.formats.records import array_of, fields_of, flattened, tables_of
from wdgui.tables.readers.formats.store import Store
from wdgui.tables.readers.size_checks import check_unpacked
from wdgui.words import shortened

GROWTH = 5  # from text to Python's objects
NOT_SPACE = re.compile(r"\S")


@contextmanager
def opened(path: Path) -> Iterator[Store]:
    check_unpacked(path, GROWTH * path.stat().st_size)
    notes: list[Note] = []
    documents = _documents(decoded(path.read_bytes()), path.name, notes)
    content = documents[0] if len(documents) == 1 else documents
    store = Store(path, _arrays(TOP, "", content, path.name), notes, dict(_settings(content)))
    # Settings often hold a list of words, which is no table.
    tables = [main for main in store.tables.values() if main[1:] or main[0].load().dtype != object]
    if not (tables if isinstance(content, dict) else store.tables):
        raise UserError(
            f"{path.name} is JSON that holds no table; save a list of records, or lists of one length, or CSV."
        )
    yield store


def _documents(text: str, source: str, notes: list[Note]) -> list[Any]:
    """The last of many lines may be one that a logger has not finished."""
    decoder, end = json.JSONDecoder(), 0
    documents: list[Any] = []
    while following := NOT_SPACE.search(text, end):
        start = following.start()
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            if not documents or "\n" in text[start:]:
                where = f"line {error.lineno:,}, character {error.colno:,}"
                mend = "Correct it, or copy the file again if it is cut short."
                raise UserError(f"{source}, {where}: this is not valid JSON ({error.msg}). {mend}") from error
            notes.append(Note.info("last_row_cut", excerpt=shortened(text[start:])))
            break
        documents.append(document)
    return documents


def _arrays(group: str, label: str, value: Any, source: str) -> Iterator[Array]:
    inside = within(group, label) if label else group
    if isinstance(value, dict):
        yield from _of_object(inside, value, source)
    elif not isinstance(value, list) or not value:
        return
    elif all(isinstance(item, dict) for item in value):
        yield from tables_of(inside, fields_of(value, source), source)
    elif _are_rows(value) and value[1:] and all(isinstance(cell, str) for cell in value[0]):
        yield from _of_rows(inside, value[0], value[1:], source)
    elif _are_rows(value) and any(isinstance(cell, str) for cell in value[0]):
        yield from _of_rows(inside, [f"column_{place + 1}" for place in range(len(value[0]))], value, source)
    else:
        yield array_of(group, label or ("sample" if isinstance(value[0], list) else "value"), value)


def _of_object(group: str, members: dict[str, Any], source: str) -> Iterator[Array]:
    """pandas writes `columns` beside `data`, or each column under its name and each cell under its row's label."""
    names, rows, parts = members.get("columns"), members.get("data"), list(members.values())
    if isinstance(names, list) and _are_rows(rows) and len(names) == len(members["data"][0]):
        yield from _of_rows(group, names, members["data"], source)
    elif parts[1:] and all(isinstance(part, dict) and part and part.keys() == parts[0].keys() for part in parts):
        if all(key[:1].isdecimal() for key in parts[0]):
            index = list(parts[0])
            fields = {name: [part[key] for key in index] for name, part in members.items()}
        else:
            index, fields = list(members), fields_of(parts, source)
        is_count = index == [str(row) for row in range(len(index))]
        yield from tables_of(group, flattened(fields if is_count else {"index": index} | fields, source), source)
    else:
        for label, value in members.items():
            yield from _arrays(group, label, value, source)


def _are_rows(value: Any) -> bool:
    if not isinstance(value, list) or not all(isinstance(row, list) for row in value):
        return False
    return len(set(map(len, value))) == 1


def _of_rows(group: str, names: list[Any], rows: list[list[Any]], source: str) -> Iterator[Array]:
    fields = {str(name): [row[place] for row in rows] for place, name in enumerate(names)}
    if len(fields) < len(names):
        raise ValueError("two of its columns have one name")
    return tables_of(group, flattened(fields, source), source)


def _settings(value: Any, above: str = "") -> Iterator[tuple[str, object]]:
    """Yield the single values that lie in no list."""
    for key, member in value.items() if isinstance(value, dict) else ():
        if isinstance(member, str | int | float) and not key[:1].isdecimal():
            yield above + key, member
        elif not key[:1].isdecimal():
            yield from _settings(member, f"{above}{key}.")
