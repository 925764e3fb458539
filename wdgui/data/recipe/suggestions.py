"""What the files themselves suggest: that they are curves, a pattern for their names, and the key of a join."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from wdgui.data.choosing.quantities import UNITS
from wdgui.data.recipe.applying import apply_recipe, read_reference
from wdgui.data.recipe.curves import curves_in_files
from wdgui.data.recipe.joining import key_found
from wdgui.data.recipe.names import EXTENSION, MOST_FIELDS, base_name, file_records, stem_of
from wdgui.errors import UserError
from wdgui.files import is_a_folder
from wdgui.notes import Note
from wdgui.settings import RecipeSettings
from wdgui.tables.readers.values.units import KNOWN_UNIT
from wdgui.tables.table import Table
from wdgui.tables.waveforms import FEWEST_SAMPLES

FEWEST_CURVES, MOST_CHANNELS = 10, 4  # fewer files are too few rows to learn from, and more columns make a log
USUAL_SHARE = 0.9  # of the names, which a pattern has to fit
NUMBER = re.compile(r"([^\W\d_]*[-=]??)((?:(?<![^\W_])-)?[0-9]+(?:[.,p][0-9]+)?)([^\W\d_]*|%)")
SHORT_FOR = {"s": "sample", "r": "repeat", "rep": "repeat", "c": "channel", "ch": "channel", "f": "number"}
QUANTITIES = {"V": "voltage", "A": "current", "M": "concentration", "fraction": "concentration"}  # by dimension
COUNTED = ("sample", "shot", "run", "rep", "repeat", "scan", "batch", "lot", "day", "event", "trace", "specimen")


def suggest_recipe(raw: Table, join: str = "", reference: Table | None = None) -> RecipeSettings:
    """Return a recipe to open the table with. `join` is a file that came with it, and `reference` its table."""
    are_curves = holds_curves(raw)
    names = [file.label for file in file_records(raw)] if raw.stacked_by and (are_curves or join) else []
    patterns = [each for each in (suggest_pattern(names), _sample_and_repeat(names)) if each]
    if _extensions_count_repeats(names) and (join or not patterns):
        patterns.insert(0, "{sample}")
    settings = RecipeSettings("file" if are_curves else "line", "".join(patterns[:1]))
    if not join:
        return settings
    reference = reference or read_reference(RecipeSettings(join=join), raw.reading)
    for pattern in (*patterns, ""):
        with suppress(UserError):
            table = apply_recipe(raw, replace(settings, name_pattern=pattern))
            if keys := key_found(table, reference, table.recipe.label):
                return replace(settings, name_pattern=pattern, join=join, on=f"{keys.own.name}={keys.other.name}")
    return replace(settings, join=join)


def hints(table: Table) -> list[Note]:
    """Point out a stack of curves that is taken line by line."""
    if table.recipe.settings.row_per == "line" and holds_curves(table):
        return [Note.info("may_be_curves", count=len(file_records(table)))]
    return []


def holds_curves(raw: Table) -> bool:
    """Tell whether the files of a stack each hold a few channels along much the same axis."""
    if not raw.stacked_by or len(file_records(raw)) < FEWEST_CURVES:
        return False
    try:
        curves = curves_in_files(raw)
    except UserError:
        return False
    length = np.median(curves.lengths)
    alike = np.mean(np.abs(curves.lengths - length) <= 0.1 * length) >= USUAL_SHARE
    if length < FEWEST_SAMPLES or len(curves.channels) > MOST_CHANNELS or not alike:
        return False
    if curves.axis is None or curves.axis.kind == "time":
        return curves.axis is None and len(curves.channels) == 1
    first, last = (
        curves.axis.values[rows].astype(float) for rows in (curves.starts, curves.starts + curves.lengths - 1)
    )
    span = abs(np.median(last - first))
    return all(np.median(np.abs(ends - np.median(ends))) <= 0.05 * span for ends in (first, last))


def suggest_pattern(names: Sequence[str]) -> str:
    """Return a pattern with a field for each part in which the names differ, or "" if they have no common form."""
    separators, parts, extension = _parts(names)
    taken: Counter[str] = Counter()
    pieces, before = [], ""
    varying = [words for words in parts if len(set(words)) > 1]
    for separator, words in zip(("", *separators), parts, strict=False):
        if len(set(words)) == 1:
            pieces.append(separator + _literal(before := words[0]))
            continue
        prefix, name, suffix = _field(words, before, is_last=words is varying[-1])
        taken[name] += 1
        pieces.append(f"{separator}{prefix}{{{name}{taken[name] if taken[name] > 1 else ''}}}{suffix}")
        before = ""
    return "".join(pieces) + extension if 0 < taken.total() <= MOST_FIELDS else ""


def _parts(names: Sequence[str]) -> tuple[tuple[str, ...], list[tuple[str, ...]], str]:
    """Return the usual separators, the names' words at each place between them, and their one extension."""
    stems = [stem_of(name) for name in names]
    for separator in (r"([_ ]+)", r"(-+)"):
        split = [re.split(separator, stem) for stem in stems]
        if any(len(each) > 1 for each in split):
            break
    forms = Counter(tuple(each[1::2]) for each in split)
    if len(names) < 2 or (usual := forms.most_common(1)[0])[1] < USUAL_SHARE * len(names):
        return (), [], ""
    extensions = {"".join(EXTENSION.findall(base_name(name))) for name in names}
    words = zip(*(each[::2] for each in split if tuple(each[1::2]) == usual[0]), strict=True)
    return usual[0], list(words), extensions.pop() if len(extensions) == 1 else ""


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _field(words: tuple[str, ...], before: str, is_last: bool) -> tuple[str, str, str]:
    """Return the text before a field, a name for it, and the text after it. `before` is the fixed word in front."""
    matches = [NUMBER.fullmatch(word) for word in words]
    frames = {match and (match[1], match[3]) for match in matches}
    count = len(set(words))
    is_repeat = is_last and count < FEWEST_CURVES < len(words)
    if len(frames) > 1 or not (frame := frames.pop()):
        is_letter = max(map(len, words)) == 1
        return "", "repeat" if is_repeat and is_letter else "sample" if count >= FEWEST_CURVES else "label", ""
    prefix, suffix = frame
    word = prefix.rstrip("-=")
    if KNOWN_UNIT.fullmatch(suffix):
        dimension = UNITS[suffix].dimension if suffix in UNITS else "value"
        return prefix, word or QUANTITIES.get(dimension, dimension).replace("time", "duration"), suffix
    name = SHORT_FOR.get(word.lower(), word) or (before.lower() if before.lower() in COUNTED else "")
    return prefix, name or ("repeat" if is_repeat else "number" if is_last else "sample"), suffix


def _sample_and_repeat(names: Sequence[str]) -> str:
    """Return a pattern that takes all but a last number for the sample's name."""
    separators, parts, extension = _parts(names)
    if len(parts) < 3 or not all(re.fullmatch(r"[^\W\d_]*[0-9]+", word) for word in parts[-1]):
        return ""
    return f"{{sample}}{separators[-1]}{_field(parts[-1], '', is_last=True)[0]}{{repeat:d}}{extension}"


def _extensions_count_repeats(names: Sequence[str]) -> bool:
    """Tell whether the names are like soil.0 and soil.1, as OPUS writes them."""
    stems = set(map(stem_of, names))
    return len(stems) < len(set(map(base_name, names))) and all(name.rpartition(".")[2].isdecimal() for name in names)


def split_drop(paths: Sequence[str | Path]) -> tuple[tuple[str, ...], str]:
    """Part paths that came together into the data and a table to join: the one file beside folders or other types."""
    kinds = ["/" if is_a_folder(path) else Path(path).suffix.casefold() for path in paths]
    counts = Counter(kinds)
    lone = [kind for kind, count in counts.items() if count == 1 and kind != "/"]
    if len(counts) != 2 or len(lone) != 1:
        return tuple(map(str, paths)), ""
    join = paths[kinds.index(lone[0])]
    return tuple(str(path) for path in paths if path is not join), str(join)
