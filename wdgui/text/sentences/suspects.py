"""Values that are probably not measurements. `likewise` counts the other columns with suspects in the same rows."""

from wdgui.text.sentences import Sentences
from wdgui.words import counted, listed, plural


def _rows(first: list[int], count: int) -> str:
    numbers = ", ".join(map(str, first))
    return f"{count:,} rows: {numbers}, …" if count > len(first) else f"{plural('row', count)} {numbers}"


def _likewise(columns: int) -> str:
    return f" Likewise in {counted(columns, 'more column')}." if columns else ""


def _outliers(
    name: str, worst: float, unit: str, rest: list[float], first: list[int], count: int, likewise: int = 0
) -> str:
    amount = f"{worst:.6g} {unit}".rstrip()
    return (
        f'"{name}" {"is" if count == 1 else "reaches"} {amount} in {_rows(first, count)}; '
        f"the rest is {rest[0]:.4g} to {rest[1]:.4g}.{_likewise(likewise)}"
    )


SENTENCES: Sentences = {
    "sentinel": lambda number, names, evident, first, count: (
        f"{number} in {listed(names, 3)} {'is' if evident else 'looks like'} a code for no reading "
        f"({_rows(first, count)})."
    ),
    "outliers": _outliers,
    "clipped": lambda name, limit, first, count, likewise=0: (
        f'"{name}" is clipped: it sits flat at {limit:.6g} in {_rows(first, count)}.{_likewise(likewise)}'
    ),
    "spikes": lambda name, worst, first, count, likewise=0: (
        f'A lone sample of "{name}" reaches {worst:.6g} in {_rows(first, count)}.{_likewise(likewise)}'
    ),
}
