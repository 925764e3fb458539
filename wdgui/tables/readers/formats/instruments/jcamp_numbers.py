"""The numbers in a JCAMP-DX table, plain or compressed (McDonald and Wilks, Applied Spectroscopy 42, 151, section 5).

A letter stands for a number's sign and first digit, and says whether it is a value, a difference or a count of repeats.
"""

import math
import re

import numpy as np


def _digits(positive: str, negative: str) -> dict[str, str]:
    return {
        letter: f"{sign}{digit}" for sign, row in (("", positive), ("-", negative)) for digit, letter in enumerate(row)
    }


VALUES, DIFFERENCES = _digits("@ABCDEFGHI", "@abcdefghi"), _digits("%JKLMNOPQR", "%jklmnopqr")
REPEATS = {letter: str(digit) for digit, letter in enumerate("STUVWXYZs", 1)}
PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[Ee][+-]?\d+)?|[^\s,;]")
COMPRESSED = re.compile(r"[+-]?[\d.]+(?:[Ee][+-]\d\d)?|[@%A-Za-s][\d.]*|[^\s,;]")
SIGNS_OF_COMPRESSION = re.compile(r"[@%A-DF-Za-df-s]|(?<![\d.])[Ee]|[Ee](?![+-]?\d)|^\s*[\d.]+[Ee]\d", re.MULTILINE)


def pairs(body: str) -> np.ndarray:
    """Return [points, 2]."""
    return np.array([_value(token) for token in PLAIN.findall(body)]).reshape(-1, 2)


def ordinates(body: str, most: int) -> np.ndarray:
    """Return the values of lines that each begin with an abscissa. Repeats may not make more than `most`."""
    tokens = COMPRESSED if SIGNS_OF_COMPRESSION.search(body) else PLAIN
    values: list[float] = []
    difference = None
    for number, line in enumerate(filter(str.strip, body.splitlines()), 1):
        is_check = difference is not None  # a line that ends with a difference has its last value repeated on the next
        for token in tokens.findall(line)[1:]:
            head, rest = token[0], token[1:]
            if head in REPEATS:
                count = int(REPEATS[head] + rest) - 1
                if len(values) + count > most:
                    raise ValueError(f"it has more than the {most:,} points that it declares")
                values += [values[-1] + (difference or 0) * step for step in range(1, count + 1)]
            elif head in DIFFERENCES:
                difference = float(DIFFERENCES[head] + rest)
                values.append(values[-1] + difference)
            else:
                value, difference = _value(VALUES.get(head, head) + rest), None
                if not is_check:
                    values.append(value)
                elif not math.isclose(value, values[-1]) and (value or len(values) < most):  # some end with a zero
                    raise ValueError(f"line {number:,} of its table does not begin as the one above ends")
            is_check = False
    return np.array(values)


def _value(token: str) -> float:
    return np.nan if token == "?" else float(token)
