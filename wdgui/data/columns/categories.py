"""Columns of labels: which spellings are one label, and each row's number among the labels.

Outer spaces never tell two labels apart. Letter case does only in symbols, such as Co and CO, that are both well
populated.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.tables.table import Column, Table

MOST_CATEGORIES, FEW_LABELS = 200, 20
FEWEST_ROWS, LEAST_SHARE = 3, 0.1  # of a well-populated spelling; the share is of the commonest one's rows
UNKNOWN = -1  # in place of a label's number
LETTERS = re.compile(r"[^\W\d_]+")
WORD = re.compile(r"no|on|ok|(?!((.)\2+)+$).{3,}")  # and no genotype, such as aabb
PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?")
PLAIN_LABEL = re.compile(r"[^\W\d_][\w -]*|\d+[-_]?[^\W\d_]\w*")
FAILED_READING = re.compile(
    r"err\w*|fail\w*|fault|bad|invalid|lost|skip\w*|over.*|under.*|out.*|ovl?d?|ovf|o[fl]|sat|open|short|timeout"
    r"|n[dmr]|bdl|b?lo[dq]|tntc|no .*|not .*|[\d.]+e-?\d+",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Categories:
    """The input at `place` is the number of its label in `labels`, from 0. An empty cell is a label too."""

    place: int
    labels: tuple[str, ...]

    @classmethod
    def of(cls, place: int, name: str, tables: tuple[Table, ...]) -> "Categories":
        """The first table settles which spellings are one label, and a test table adds only what is new."""
        labels: list[str] = []
        for table in tables:
            counts = spellings_in(table.column(name, "inputs"))
            numbers = label_numbers(labels, list(counts))
            new = {text: counts[text] for text, number in zip(counts, numbers, strict=True) if number == UNKNOWN}
            labels += dict.fromkeys(labels_by_spelling(new).values())
        if len(labels) > MOST_CATEGORIES:
            raise UserError(
                f'{tables[0].source}: column "{name}" holds {len(labels):,} different texts, past the limit of '
                f"{MOST_CATEGORIES} categories; leave it out of the inputs.",
                "inputs",
            )
        return cls(place, tuple(sorted(labels, key=lambda label: (folded(label), label))))

    def codes(self, column: Column) -> np.ndarray:
        """Return each row's number, or NaN for a label that is not known."""
        numbers = np.array(label_numbers(self.labels, column.as_text().tolist()), float)
        return np.where(numbers == UNKNOWN, np.nan, numbers)


def holds_labels(column: Column) -> bool:
    """Tell whether a column is labels by default: text, or a few repeated numbers and names such as 1, 2, 3 and A."""
    if column.kind != "text" or column.missing.all():
        return False
    if not column.fault:
        return True
    cells = column.values[~column.missing].tolist()
    distinct = set(cells)
    if len(distinct) > min(FEW_LABELS, len(cells) / FEWEST_ROWS):
        return False
    names = [cell for cell in distinct if not PLAIN_NUMBER.fullmatch(cell)]
    return bool(names) and all(map(is_name, names))


def is_name(word: str) -> bool:
    """Tell a label among numbers, such as A, from a failed reading, such as ERR or <0.5."""
    return bool(PLAIN_LABEL.fullmatch(word)) and not FAILED_READING.fullmatch(word)


def spellings_in(column: Column) -> Counter[str]:
    """Count the rows of each text. A whole number is written without a decimal point."""
    counts = Counter(column.as_text().tolist())
    if column.kind != "number":
        return counts
    words = set(column.stray_words)
    return Counter({text if text in words else text.removesuffix(".0"): count for text, count in counts.items()})


def labels_by_spelling(counts: Mapping[str, int]) -> dict[str, str]:
    """Return the label of each counted text, in its commonest spelling.

    Once two cases of a text are well populated, none is a stray: aa stays apart from AA and Aa, however rare.
    """
    alike: dict[str, Counter[str]] = defaultdict(Counter)
    commonest: dict[str, str] = {}
    keys = {text: trimmed(text) for text in sorted(counts, key=counts.__getitem__, reverse=True)}
    for text, key in keys.items():
        alike[key.casefold()][key] += counts[text]
        commonest.setdefault(key, text.strip())
    labels: dict[str, str] = {}
    for cases in alike.values():
        (first, most), *others = cases.most_common()
        populated = [key for key, count in others if count >= max(FEWEST_ROWS, LEAST_SHARE * most)]
        apart = any(not _same_words(first, key) for key in populated)
        labels |= {key: commonest[key if apart else first] for key in cases}
    return {text: labels[key] for text, key in keys.items()}


def _same_words(one: str, other: str) -> bool:
    """Tell whether two cases of a text differ only as people write words: steel, Steel and STEEL."""
    pairs = (set(pair) for pair in zip(LETTERS.findall(one), LETTERS.findall(other), strict=False))
    differing = (word for pair in pairs if len(pair) == 2 for word in pair)
    return all(
        WORD.fullmatch(word.lower()) and word in (word.lower(), word.title(), word.upper()) for word in differing
    )


def as_labels(values: np.ndarray) -> np.ndarray:
    """Return an array of text with each label in one spelling."""
    cells = values.tolist()
    return np.array(list(map(labels_by_spelling(Counter(cells)).__getitem__, cells)), object)


def label_notes(column: Column) -> list[Note]:
    """Say what was decided of a column that is used as labels."""
    if column.kind != "text":
        return []
    counts = spellings_in(column)
    labels = list(dict.fromkeys(labels_by_spelling(counts).values()))
    notes = []
    if column.fault:
        notes.append(Note.info("numbers_as_labels", column=column.name, labels=sorted(labels)))
    cases = Counter(map(folded, labels))
    if twins := sorted((label for label in labels if cases[folded(label)] > 1), key=lambda each: (folded(each), each)):
        notes.append(Note.info("labels_differ_in_case", column=column.name, labels=twins))
    return notes


def stray_notes(name: str, labels: Sequence[str], counts: Mapping[str, int]) -> list[Note]:
    """Say which of the counted texts are taken for a label in another letter case."""
    strays = [
        (text, labels[number], counts[text])
        for text, number in zip(counts, label_numbers(labels, list(counts)), strict=True)
        if number != UNKNOWN and trimmed(text) != trimmed(labels[number])
    ]
    return [Note.info("labels_respelled", column=name, strays=strays)] if strays else []


# The NumPy export holds the source of the next two functions, so they use nothing else of this module.
def label_numbers(labels: Sequence[str], cells: Sequence[str]) -> list[int]:
    """Return the number of each cell's label, or of the only one that differs from it in letter case, or -1."""
    exact = {trimmed(label): number for number, label in enumerate(labels)}
    alike: dict[str, int] = {}
    for key, number in exact.items():
        alike[key.casefold()] = -1 if key.casefold() in alike else number
    found = {cell: exact.get(trimmed(cell), alike.get(trimmed(cell).casefold(), -1)) for cell in set(cells)}
    return [found[cell] for cell in cells]


def trimmed(text: str) -> str:
    """Return a label without outer spaces. A file that holds only the labels 01 and 02 is read as numbers."""
    try:
        if "_" not in text and float(text).is_integer():  # Python reads 1_11 as 111, and 1.10 is not the label 1.1
            return repr(float(text))  # 1, 01 and 1.0
    except ValueError:
        pass
    return text.strip()


def folded(text: str) -> str:
    """Return what all spellings of a label share, and with it the labels that differ only in letter case."""
    return trimmed(text).casefold()
