"""The words in a column's name, and the names under which rows are counted."""

import re

WORD = re.compile(r"[#±ΔδσΣ]|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-ZΔδσΣ]+|\d+")

# These match a name's words, in lower case and joined. "Mach number" and "channel index" are no counters.
_THING = "row|record|rec|sample|event|evt|entry|obs|observation|trigger|shot|frame|scan|run|seq|sequence|serial|lfd"
_ITEM = "line|point|item|case|test|trial|specimen|measurement|reading|pulse|packet|data"
NUMBER = "#|id|no|nr|num|number|nummer|index|idx|counter|names?"
COUNTER = re.compile(rf"({_THING})|({_THING}|{_ITEM})?({NUMBER})|(event|trigger|frame)count|unnamed\d*")
MAYBE_COUNTER = re.compile(rf"column1|i|n|{_ITEM}")
STEPPED = re.compile("t|x|step|time|day")  # quantities, which may yet run 1, 2, 3…


def words_of(name: str) -> list[str]:
    """Split `u_p`, `pRef` or `Std. Dev.` into words. Only a single letter keeps its case, since t is not T."""
    return [word if len(word) == 1 else word.lower() for word in WORD.findall(name.replace("+/-", "±"))]


def may_count_up(name: str) -> bool:
    """Tell whether 1, 2, 3… would be no surprise under this name."""
    return any(each.fullmatch(word.lower()) for word in words_of(name) for each in (COUNTER, MAYBE_COUNTER, STEPPED))
