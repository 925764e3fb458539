"""How each shell is given a command, so that the program gets its words as they are."""

import re
import shlex
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

LINE = 88
CONTROL = re.compile(r"([\x01-\x09\x0b-\x1f\x7f])")  # a terminal would act on these as they are pasted


class Shell(ABC):
    name: ClassVar[str]
    comment: ClassVar[str]  # what starts one
    continuation: ClassVar[str]  # what ends a line that goes on

    @abstractmethod
    def quoted(self, word: str) -> str: ...

    def lines(self, phrases: Sequence[Sequence[str]]) -> list[str]:
        """Write a command. A phrase, such as a flag and its value, stays on one line."""
        first, *others = (" ".join(map(self.quoted, phrase)) for phrase in phrases)
        lines = [first]
        for text in others:
            if len(lines[-1]) + len(text) > LINE:
                lines[-1:] = [f"{lines[-1]} {self.continuation}", " "]
            lines[-1] += f" {text}"
        return lines


class Posix(Shell):
    name, comment, continuation = "sh", "#", "\\"

    def quoted(self, word: str) -> str:
        parts = filter(None, CONTROL.split(word))
        return "".join(f"\"$(printf '\\{ord(p):03o}')\"" if CONTROL.match(p) else shlex.quote(p) for p in parts) or "''"


class Cmd(Shell):
    name, comment, continuation = "Command Prompt", "rem", "^"

    def quoted(self, word: str) -> str:
        if re.fullmatch(r"[\w.,:=+/\\-]+", word):
            return word
        return _in_double_quotes(re.sub(r"[\x01-\x1f\x7f]", " ", word))

    def lines(self, phrases: Sequence[Sequence[str]]) -> list[str]:
        changed = any(re.search(r"[\x01-\x1f\x7f]|%\w+%", word) for phrase in phrases for word in phrase)
        remark = "rem Command Prompt would change a name with a line break, a tab or a variable in it: use PowerShell."
        return [remark] * changed + super().lines(phrases)


class PowerShell(Shell):
    """Versions before 7.3 do not escape what they pass to a program.

    So a word that needs it is escaped here, and later versions are told to behave alike for this one command.
    """

    name, comment, continuation = "PowerShell", "#", "`"
    NEEDS_ESCAPING = re.compile(r'^$|"|\s.*\\$', re.DOTALL)

    def quoted(self, word: str) -> str:
        if re.fullmatch(r"--[a-z][a-z-]*|[A-Za-z][\w.:/\\-]*|[1-9]\d{0,8}", word):
            return word
        word = _in_double_quotes(word) if self.NEEDS_ESCAPING.search(word) else word
        parts = [
            f"[char]{ord(part)}" if place % 2 else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", part) + "'"
            for place, part in enumerate(CONTROL.split(word))
        ]
        return f"({' + '.join(parts)})" if parts[1:] else parts[0]

    def lines(self, phrases: Sequence[Sequence[str]]) -> list[str]:
        lines = super().lines(phrases)
        if any(self.NEEDS_ESCAPING.search(word) for phrase in phrases for word in phrase):
            return ["& { $PSNativeCommandArgumentPassing = 'Legacy'", *lines, "}"]
        return lines


def _in_double_quotes(word: str) -> str:
    """Quote for Windows' C runtime. An inner quote is doubled, so that a shell that counts them is not misled."""
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def local_shells() -> tuple[Shell, ...]:
    """Return the shells of this system, the usual one first."""
    return (PowerShell(), Cmd()) if sys.platform == "win32" else (Posix(),)


def one_line(words: Sequence[str]) -> str:
    """Write a command for whichever shell is at hand. On Windows both take double quotes around an ordinary name."""
    return " ".join(map(local_shells()[-1].quoted, words))
