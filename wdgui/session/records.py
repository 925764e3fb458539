"""Dataclasses to HDF5 and back, guided by their annotations. The file never says what to construct.

A number, a string or an enum is an attribute; an array, or a tuple of numbers or strings, is a dataset; a dataclass, a
dict or a tuple of dataclasses is a group. None is absent, and a field that is absent takes its default. Where an
annotation is a union of dataclasses, or a type with a list of its kinds, the attribute `type` chooses
among them by name.
"""

import json
import re
from dataclasses import MISSING, fields, is_dataclass
from enum import EnumType
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

import h5py
import numpy as np

from wdgui.errors import UserError
from wdgui.model.likelihoods import LIKELIHOODS, Likelihood
from wdgui.model.members import MEMBERS, Member
from wdgui.model.transforms import INPUT_TRANSFORMS, TARGET_TRANSFORMS, Transform
from wdgui.notes import Note, Severity
from wdgui.session.consistency import check
from wdgui.session.migrations import FORMAT_VERSION, migrated
from wdgui.session.stored import TIME_UNITS, Stored
from wdgui.tables.hdf5 import Damaged
from wdgui.tables.table import Table
from wdgui.text.notes import sentence

UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
KINDS = {str: "OU", int: "iu", float: "iuf", bool: "biu"}  # of the arrays that may hold each type
NOTES = tuple[Note, ...]  # a dataset of texts
LISTED: dict[Any, tuple[list, ...]] = {
    Likelihood: (LIKELIHOODS,),
    Member: (MEMBERS,),
    Transform: (INPUT_TRANSFORMS, TARGET_TRANSFORMS),
}
UNSTORED: dict[type, tuple[str, ...]] = {
    Table: ("header", "files")
}  # only a recipe needs them, which starts from the files


@cache
def _stored_hints(kind: type) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind) if field.name not in UNSTORED.get(kind, ())}


def storable(text: str) -> str:
    """Replace what HDF5's UTF-8 cannot hold: NUL, and the stray bytes of a file name in another encoding."""
    return UNSTORABLE.sub("\ufffd", text)


def note_as_stored(note: Note) -> str:
    """Return a JSON object, or the sentence of formats 1 and 2, which must stay since a table's key hashes it."""
    return note.values["text"] if note.code == "sentence" else note.as_json()


def note_from_stored(text: str) -> Note:
    if not text.startswith("{"):
        return Note.info("sentence", text=text)
    fields = json.loads(text)
    note = Note(fields["code"], fields["values"], Severity(fields["severity"]))
    sentence(note)  # so that a damaged note is refused when it is read, and not when it is shown
    return note


def write_record(group: h5py.Group, record: Any, tables: dict[Table, str]) -> None:
    """Write a record in the newest format. A table within it is written as its key in `tables`."""
    group.attrs["format_version"] = FORMAT_VERSION
    _write_fields(group, record, tables)


def read_run(group: h5py.Group, kind: type, tables: dict[str, Table]) -> Any:
    """Read a Run or a Checkpoint of any format."""
    return _read_fields(migrated(Stored(group)), kind, tables)


def read_record(group: h5py.Group, kind: type) -> Any:
    """Read a table, a column or a study, which all formats store alike."""
    return _read_fields(Stored(group), kind, {})


def _choices(hint: Any) -> tuple[Any, ...]:
    """Return the types that an annotation allows, apart from None."""
    if hint in LISTED:
        return tuple(kind for kinds in LISTED[hint] for kind in kinds)
    return tuple(each for each in get_args(hint) if each is not NoneType) if isinstance(hint, UnionType) else (hint,)


def _write_fields(group: h5py.Group, record: Any, tables: dict[Table, str]) -> None:
    for name, hint in _stored_hints(cast(type, type(record))).items():
        _write(group, name, getattr(record, name), hint, tables)


def _write(group: h5py.Group, name: str, value: Any, hint: Any, tables: dict[Table, str]) -> None:
    if isinstance(value, Table):
        group.attrs[name] = tables[value]
    elif hint == NOTES:
        _write_array(group, name, np.array(list(map(note_as_stored, value)), object))
    elif is_dataclass(value):
        _write_fields(group.create_group(name), value, tables)
        if len(_choices(hint)) > 1:
            group[name].attrs["type"] = type(value).__name__
    elif isinstance(value, dict) or (isinstance(value, tuple) and any(map(is_dataclass, value))):
        inner, item_hint = group.create_group(name), get_args(_choices(hint)[0])[isinstance(value, dict)]
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            _write(inner, str(key), item, item_hint, tables)
    elif isinstance(value, np.ndarray | tuple):
        _write_array(group, name, np.asarray(value))
    elif value is not None:
        group.attrs[name] = storable(str(value)) if isinstance(value, str) else value


def _write_array(group: h5py.Group, name: str, array: np.ndarray) -> None:
    if array.dtype.kind in "OU":  # HDF5 has no checksum for text; a table's is its key
        group.create_dataset(
            name, data=np.array([storable(text) for text in array.tolist()], object), dtype=h5py.string_dtype()
        )
    elif array.dtype.kind == "M":
        _write_array(group, name, array.astype("datetime64[us]").view(np.int64))
        group[name].attrs["units"] = TIME_UNITS
    else:
        group.create_dataset(name, data=array, **({"fletcher32": True, "chunks": True} if array.size else {}))


def _read_fields(stored: Stored, kind: Any, tables: dict[str, Table]) -> Any:
    values = {}
    hints = _stored_hints(kind)
    for field in (each for each in fields(kind) if each.name in hints):
        hint = hints[field.name]
        if field.name in stored:
            values[field.name] = _read(stored, field.name, hint, tables)
        elif NoneType in get_args(hint) and isinstance(hint, UnionType):
            values[field.name] = None
        elif field.default is MISSING and field.default_factory is MISSING:
            raise Damaged(f"{stored.path(field.name)} is missing")
    try:
        record = kind(**values)
        check(record)
    except UserError as error:  # a setting out of its range
        raise Damaged(f"{stored.name}: {str(error).removesuffix('.')}") from error
    return record


def _read(stored: Stored, name: str, annotation: Any, tables: dict[str, Table]) -> Any:
    def expect(holds: bool) -> None:
        if not holds:
            raise Damaged(f"{stored.path(name)} is of the wrong kind")

    value, (hint, *others) = stored[name], _choices(annotation)
    if hint is Table:
        return tables[_read(stored, name, str, tables)]
    if hint == NOTES:
        return tuple(map(note_from_stored, _read(stored, name, tuple[str, ...], tables)))
    if isinstance(hint, EnumType):
        return hint(_read(stored, name, str, tables))
    if hint in KINDS:
        expect(np.isscalar(value) and np.asarray(value).dtype.kind in KINDS[hint])
        return storable(str(value)) if hint is str else hint(value)
    if is_dataclass(hint):
        expect(isinstance(value, Stored))
        kinds = {kind.__name__: kind for kind in _choices(annotation)}
        return _read_fields(value, kinds[_read(value, "type", str, tables)] if others else hint, tables)
    if get_origin(hint) is dict:
        expect(isinstance(value, Stored))
        return {key: _read(value, key, get_args(hint)[1], tables) for key in value}
    inner = get_args(hint)[0] if get_origin(hint) is tuple else None
    if is_dataclass(_choices(inner)[0]) and isinstance(value, Stored):
        return tuple(_read(value, str(index), inner, tables) for index in range(len(value)))
    expect(isinstance(value, np.ndarray))
    if inner is None:
        return value
    expect(value.ndim == 1 and (not value.size or value.dtype.kind in KINDS.get(inner, "")))
    return tuple(value.tolist())
