"""A note is stored as one text, which a table's key hashes: a JSON object, or in formats 1 and 2 a sentence.

Those sentences are not migrated, since the keys of their tables have to stay as they are.
"""

import json

from wdgui.notes import Note, Severity
from wdgui.text.notes import sentence


def note_as_stored(note: Note) -> str:
    return note.values["text"] if note.code == "sentence" else note.as_json()


def note_from_stored(text: str) -> Note:
    if not text.startswith("{"):
        return Note.info("sentence", text=text)
    fields = json.loads(text)
    note = Note(fields["code"], fields["values"], Severity(fields["severity"]))
    sentence(note)  # so that a damaged note is refused when it is read, and not when it is shown
    return note
