"""The command, and the Python program, that train a run again."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from wdgui.data.choosing.patterns import ColumnFinder
from wdgui.data.choosing.roles import choose_features
from wdgui.data.examples import EXAMPLES
from wdgui.errors import UserError
from wdgui.run.record import Run
from wdgui.settings import ALL_SETTINGS, DatasetSettings, ReadingSettings, RecipeSettings, declarations
from wdgui.tables.table import Table
from wdgui.tables.waveforms import waveforms
from wdgui.text.shells import LINE, Shell, local_shells

GENERATED = {  # source: example
    "bilinear": "bilinear",
    "Bragg curves": "bragg",
    "Scintillator pulses": "pulses",
    "Simulated calibration": "calibration",
    "Simulated spectra": "spectra",
    "Simulated experiment": "experiment",
}
SHORTEST_RANGE = 4
SETTINGS = {setting.name: setting for each in (ReadingSettings, RecipeSettings) for setting in declarations(each)}
SETTINGS |= ALL_SETTINGS


@dataclass(frozen=True)
class Reproduction:
    """`values` holds the settings that differ from their defaults. `remarks` holds none of the user's text."""

    paths: tuple[str, ...]
    example: str
    test_paths: tuple[str, ...]
    values: dict[str, Any]
    refit: bool
    remarks: tuple[str, ...]

    @classmethod
    def of(cls, run: Run, folders: bool = True) -> "Reproduction":
        """Without `folders`, files are named as seen from the folder that holds them all."""
        table, test, remarks = run.dataset.table, run.dataset.test_table, []
        paths, example = table.paths, _example(table)
        if not (paths or example):
            paths = ("data.csv",)
            remarks.append("The run does not know a file for its table: save the table as data.csv first.")
        test_paths = (test.paths or ("test.csv",)) if test else ()
        if test and not test.paths:
            remarks.append("The run does not know a file for its test rows: save them as test.csv first.")
        join = table.recipe.settings.join or ("reference.csv" if table.recipe.key else "")
        if join != table.recipe.settings.join:
            remarks.append("The run does not know a file for its joined table: save it as reference.csv first.")
        if not folders:
            names = without_folder((*paths, *test_paths, *filter(None, [join])))
            paths, test_paths, join = names[: len(paths)], names[len(paths) :][: len(test_paths)], join and names[-1]
        if run.training.cut_short:
            remarks.append("The run was cut short. This trains to the end, so its weights will differ.")
        if total := run.training.total:
            remarks.append(f"The run was then continued: save it, and run wdgui resume SESSION.h5 --epochs {total}")
        settings = replace(run.settings, dataset=replace(_shortest(table, run.settings.dataset), test=""))
        values = vars(table.reading) | vars(table.recipe.settings) | {"join": join} | settings.values()
        values = {name: value for name, value in values.items() if value != SETTINGS[name].default}
        return cls(paths, example, test_paths, values, run.evaluation.before_refit, tuple(remarks))

    def command(self, shell: Shell | None = None) -> str:
        """Return lines for a shell: by default, this system's usual one."""
        shell = shell or local_shells()[0]
        lines, paths = [f"{shell.comment} {remark}" for remark in self.remarks], self.paths
        if self.example:
            suffix = "csv" if self.example == "bilinear" else "h5"  # CSV adds units to names
            paths = (f"{self.example}-example.{suffix}",)
            lines.append(f"wdgui generate {self.example} --out {paths[0]}")
        phrases = [["wdgui", "train"], *([f"./{path}" if path.startswith("-") else path] for path in paths)]
        for name, value in self.values.items():
            setting = SETTINGS[name]
            items = value if setting.many else (value,)
            texts = items if setting.type is str else (",".join(map(str, items)),)
            phrases += [_flag(setting.flag, text) for text in texts]
        if self.test_paths[1:]:
            several = "The test rows came from several files: join them as test.csv with wdgui convert first."
            lines.append(f"{shell.comment} {several}")
        if self.test_paths:
            phrases.append(_flag("--test", "test.csv" if self.test_paths[1:] else self.test_paths[0]))
        return "\n".join([*lines, *shell.lines(phrases + [["--refit"]] * self.refit)])

    def python(self) -> str:
        lines = ["import wdgui", *["from wdgui.data.examples import EXAMPLES"] * bool(self.example), ""]
        values = self.values | {"test": self.test_paths, "refit": self.refit}
        given = [f"EXAMPLES[{self.example!r}].load()" if self.example else _literal(self.paths)]
        given += [f"{name}={_literal(value)}" for name, value in values.items() if value or name in self.values]
        call = f"run = wdgui.fit({', '.join(given)})"
        if len(call) > LINE:
            call = "run = wdgui.fit(\n" + "".join(f"    {each},\n" for each in given) + ")"
        return "\n".join([*lines, *(f"# {remark}" for remark in self.remarks), call, ""])


def as_command(run: Run, shell: Shell | None = None) -> str:
    return Reproduction.of(run).command(shell)


def as_python(run: Run) -> str:
    return Reproduction.of(run).python()


def without_folder(paths: tuple[str, ...]) -> tuple[str, ...]:
    """Return the files' names, with only as many of their folders as it takes to tell them apart."""
    parts = [re.split(r"[/\\]", os.path.normpath(path)) for path in paths]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        if len(set(names := tuple(Path(*each[-depth:]).as_posix() for each in parts))) == len(set(paths)):
            return names
    return paths


def short_names(table: Table, names: tuple[str, ...]) -> tuple[str, ...]:
    """Return words for these columns, with a waveform by its name and other long runs as `first:last`."""
    finder, places = ColumnFinder(table), {name: place for place, name in enumerate(table.names)}
    whole = {waveform.names: waveform.name for waveform in waveforms(table)}
    words: list[str] = []
    for _, pairs in groupby(enumerate(names), lambda pair: places[pair[1]] - pair[0]):
        run = tuple(name for _, name in pairs)
        offers = (whole.get(run), f"{run[0]}:{run[-1]}") if len(run) >= SHORTEST_RANGE else ()
        words += [word for word in offers if word and _means(finder, word, run)][:1] or run
    return tuple(words)


def _means(finder: ColumnFinder, word: str, names: tuple[str, ...]) -> bool:
    with suppress(UserError):
        return finder.matching(word) == names
    return False


def _shortest(table: Table, settings: DatasetSettings) -> DatasetSettings:
    """Return the briefest settings that choose the same columns. The window names every input outright."""
    if not settings.inputs:
        return settings
    with suppress(UserError):  # a session may be older than a rule of choice
        wanted, finder = choose_features(table, settings)[0], ColumnFinder(table)
        named = short_names(table, finder.all_of(settings.inputs, spared=wanted.targets))
        settings, unnamed, used = replace(settings, inputs=named), replace(settings, inputs=()), set(wanted.inputs)
        spare = tuple(name for name in choose_features(table, unnamed)[0].inputs if name not in used)
        unnamed = replace(unnamed, ignore=settings.ignore + short_names(table, spare))
        brief = len(unnamed.ignore) < len(named) + len(settings.ignore)
        if brief and choose_features(table, unnamed)[0] == wanted:
            return unnamed
    return settings


def _example(table: Table) -> str:
    """Return the name of the generated example that this table is, value for value; or ""."""
    if table.paths or table.source not in GENERATED:
        return ""
    example = EXAMPLES[GENERATED[table.source]].load()
    pairs = zip(example.columns, table.columns, strict=False)
    same = example.names == table.names and all(np.array_equal(one.values, other.values) for one, other in pairs)
    return GENERATED[table.source] if same else ""


def _flag(flag: str, value: str) -> list[str]:
    value = " --" if value == "--" else value  # argparse drops a bare "--", and a column's name may be padded
    return [f"{flag}={value}"] if value.startswith("-") else [flag, value]


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return repr(value[0] if len(value) == 1 else list(value))
    return repr(value)
