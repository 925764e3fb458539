"""Fuzz formulas and conditions. An input is a formula, which may reach only the table's columns and the closed set."""

import sys
from pathlib import Path

import atheris
import numpy as np
from harness import run

with atheris.instrument_imports(include=["wdgui.data.recipe"]):
    import wdgui
    from wdgui.data.recipe.formulas import OPERATIONS, Call, columns_in, parsed, terms_in

SEEDS = (
    "2 * U^2 - ln(`a b`) / 1e-3 % pi",
    "max(s) if 0 < U <= 2 or not missing(gas) else mean(U, yield, s)",
    "gas in ('Ar', \"He\") and when > '2026-01-02 03:04' and atan2(U, -yield) != 0",
    "__import__('os').system(U[0])",
)
COLUMNS = {"U (V)": [1.0, np.nan, -3], "yield": [0, 1, 2], "a b": [1e308, 0, 5], "gas": ["Ar", "", "He"]}
COLUMNS |= {"when": ["2026-01-01", "2026-01-03", ""]} | {f"s_{sample}": [sample, 1, 2] for sample in range(16)}
TABLE = wdgui.read(COLUMNS)


def try_input(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    term = parsed(text, TABLE)
    assert set(columns_in(term)) <= set(TABLE.names)
    assert all(each.operation in OPERATIONS for each in terms_in(term) if isinstance(each, Call))
    values = wdgui.read(TABLE, derive=f"new = {text}").column("new").values
    assert values.shape == (len(TABLE),)
    assert not np.isinf(values).any()
    wdgui.read(TABLE, where=text)


if __name__ == "__main__":
    if (corpus := Path(sys.argv[1])).is_dir():
        for number, seed in enumerate(SEEDS):
            (corpus / f"seed-{number}").write_text(seed, "utf-8")
    run(try_input, "-max_len=600")
