"""Random tables, written in random dialects, read back as they were."""

import csv
import gzip
import io
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wdgui.tables.readers import read
from wdgui.tables.writers.csv_file import write_csv

NAMES = ["time", "Flow rate", "T (°C)", "d [µm]", "a, b", "x;y", 'pipe 5"', "load", "y_2"]
LABELS = ["north", "south bank", "wet, cold", "a;b", 'said "no"', "Málaga", "two\nlines", "x|y"]
# Quarters show which decimal mark is meant, and days past the twelfth show where the month is.
CELLS = {
    "integer": st.integers(-(10**15), 10**15),
    "decimal": st.integers(-(10**7), 10**7).map(lambda number: number + 0.25),
    "time": st.datetimes(datetime(1990, 1, 1), datetime(2040, 1, 1)).map(
        lambda time: time.replace(day=13 + time.day % 15, microsecond=0)
    ),
    "label": st.sampled_from(LABELS),
}
TIME_FORMATS = [
    "%Y-%m-%dT%H:%M:%S",
    "%d.%m.%Y %H:%M:%S",
    "%m/%d/%Y %H:%M:%S",
    "%d/%m/%Y %H:%M:%S",
    "%d-%b-%Y %I:%M:%S %p",
    "%Y/%m/%d %H:%M:%S.%f",
]


@st.composite
def tables(draw):
    rows = draw(st.integers(2, 10))
    names = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=5, unique=True))
    kinds = draw(st.permutations(["decimal", *(draw(st.sampled_from(list(CELLS))) for _ in names[1:])]))
    return {
        name: draw(st.lists(CELLS[kind], min_size=rows, max_size=rows)) for name, kind in zip(names, kinds, strict=True)
    }


def written(table, draw):
    def choose(*options):
        return draw(st.sampled_from(options))

    marks = str.maketrans(",.", choose(",.", ".,", " ,"))
    number_format, time_format = choose(".2f", ",.2f", ".12e"), choose(*TIME_FORMATS)

    def spelled(value):
        if isinstance(value, float):
            return format(value, number_format).translate(marks)
        return value.strftime(time_format) if isinstance(value, datetime) else value

    rows = [[spelled(value) for value in row] for row in zip(*table.values(), strict=True)]
    above = choose([], [["Run 7"], []], [["Operator: Ada"], ["Gain: 12"]])
    between = [[], [""] * len(table), ["# paused"], list(table), *above]
    for extra in draw(st.lists(st.sampled_from(between), max_size=2)):
        rows.insert(draw(st.integers(1, len(rows))), extra)
    below = choose([], [[], ["End of export"]])
    trailing = choose([], [""])
    output = io.StringIO()
    csv.writer(
        output,
        delimiter=choose(*",;\t|"),
        quoting=choose(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
        lineterminator=choose("\n", "\r\n"),
    ).writerows(row + trailing for row in [*above, list(table), *rows, *below])
    return choose(bytes, gzip.compress)(output.getvalue().encode(choose("utf-8", "utf-8-sig", "utf-16", "cp1252")))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(table=tables(), data=st.data())
def test_any_dialect_gives_the_table_back(tmp_path_factory, table, data):
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(written(table, data.draw))
    found = read(path)
    assert {column.name: column.values.tolist() for column in found.columns} == table
    write_csv(found, path)
    assert described(read(path)) == described(found)


def described(table):
    return [(column.name, column.unit, column.values.tolist()) for column in table.columns]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(seed=st.integers(0, 2**32), block=st.integers(1500, 6000), data=st.data())
def test_a_long_table_comes_back_whatever_the_blocks(tmp_path_factory, seed, block, data):
    random = np.random.default_rng(seed)
    values = random.normal(size=(300, 3)) * 10.0 ** random.integers(-30, 30, (300, 3))
    separator, mark = data.draw(st.sampled_from([",.", ";,", "\t.", "\t,", " .", "|."]))
    cells = [[repr(value).replace(".", mark) for value in row] for row in values.tolist()]
    for token in data.draw(st.lists(st.sampled_from(["ERR", "NaN", "n/a", "OVER", "-"]), max_size=3)):
        row, column = random.integers(300), random.integers(3)
        cells[row][column], values[row, column] = token, np.nan
    header = [["t", "U", "load"], ["s", "mV", "kN"]]
    for extra in data.draw(st.lists(st.sampled_from([[[]], [["# paused"]], [["Scan: 2"], *header], [["Paused"]]]))):
        cells[random.integers(1, 300)][-1] += "".join("\n" + separator.join(row) for row in extra)
    lines = "\n".join(map(separator.join, [["Scan: 1"], *header, *cells]))
    path = tmp_path_factory.getbasetemp() / "long.csv"
    path.write_text(lines, newline=data.draw(st.sampled_from(["\n", "\r\n", "\r"])))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wdgui.tables.readers.text.blocks.BLOCK_BYTES", block)
        patch.setattr("wdgui.tables.readers.text.blocks.SAMPLE_BYTES", 1)
        patch.setattr("wdgui.tables.readers.text.body.LARGEST_BLOCK", 1)
        found = read(path)
    assert [(column.name, column.unit) for column in found.columns] == list(zip(*header, strict=True))
    np.testing.assert_array_equal(np.array([column.values for column in found.columns]).T, values)
