"""Every message that names a flag names its control too, and only that is left in the window."""

import ast
import re
from pathlib import Path

import pytest

import wdgui
from wdgui.data.quality.suspects import suspects
from wdgui.notes import Note
from wdgui.settings import SECTIONS, ReadingSettings, RecipeSettings, declarations
from wdgui.text.flags import without_flags
from wdgui.text.notes import sentence

PACKAGE = Path(wdgui.__file__).parent
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
BY_FLAG = {each.flag: each for kind in (*SECTIONS, ReadingSettings, RecipeSettings) for each in declarations(kind)}
# What only a terminal shows, a command that is written out on purpose, and TensorFlow's own flags.
NO_MESSAGES = ("cli/", "text/reproduce.py", "engine/tf_runtime.py")


def texts(node):
    """Yield the strings in some code, but no docstring. A field of an f-string stands as "X"."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(part.value if isinstance(part, ast.Constant) else "X" for part in node.values)
    elif isinstance(node, ast.Constant):
        yield from [node.value] if isinstance(node.value, str) else []
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


@pytest.fixture(scope="module")
def messages():
    """A string that begins with a flag is no sentence, but a flag's own spelling."""
    codes = {path.relative_to(PACKAGE).as_posix(): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    codes = {name: code for name, code in codes.items() if FLAG.search(code) and not name.startswith(NO_MESSAGES)}
    found = [(name, text) for name, code in codes.items() for text in texts(ast.parse(code))]
    return [(name, text) for name, text in found if FLAG.search(text) and not FLAG.match(text)]


def test_no_message_keeps_a_flag_in_the_window(messages):
    assert len(messages) > 25
    assert [(name, text) for name, text in messages if FLAG.search(without_flags(text))] == []


def test_each_flag_comes_with_the_label_of_its_control(messages):
    def unnamed(text):
        settings = (BY_FLAG[flag] for flag in FLAG.findall(text) if flag in BY_FLAG)
        return [each.label for each in settings if each.label.casefold() not in without_flags(text).casefold()]

    assert [(name, text, unnamed(text)) for name, text in messages if unnamed(text)] == []


@pytest.mark.parametrize("rows", [[7], range(3, 2000, 100)])
def test_a_flag_that_the_data_spell_is_dropped_too(make_table, rows):
    values = [1e6 + row if row in rows else row % 17 + row / 1e4 for row in range(2000)]
    (suspect,) = suspects(make_table(x=values))
    text = sentence(Note.warning("suspect_values", suspect=vars(suspect.note), flag=suspect.flag))
    assert re.search(r"\((--exclude 8|wdgui inspect .*)\)", text)
    assert without_flags(text).endswith("tick it under Suspect values in the Data tab.")


def test_the_users_own_text_is_left_alone():
    assert without_flags('Make "a (--group)" the group (--group).') == 'Make "a (--group)" the group.'
    assert without_flags("gain (--high).csv has 3 rows") == "gain (--high).csv has 3 rows"
