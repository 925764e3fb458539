"""Finding what `select` names."""

from collections.abc import Sequence
from difflib import get_close_matches

from wdgui.errors import UserError
from wdgui.notes import Note
from wdgui.words import listed, shortened


def named(wanted: str, names: Sequence[str], source: str) -> str:
    """Return the one name that is meant, in whatever letter case and with or without the groups above it."""
    bare = wanted.strip("/")
    for found in (
        [name for name in names if name == wanted],
        [name for name in names if name.strip("/") == bare],
        [name for name in names if f"/{name}".casefold().endswith(f"/{bare.casefold()}")],
    ):
        if len(found) == 1:
            return found[0]
    choices = listed(found or get_close_matches(wanted, names[:2000], n=3) or names)
    problem = "several things" if found else "nothing"
    raise UserError(f'{source} has {problem} called "{shortened(wanted, 80)}"; select from {choices}.', "select")


def choice_note(taken: str, others: Sequence[str]) -> list[Note]:
    return [Note.info("other_tables", taken=taken, others=others)] if others else []
