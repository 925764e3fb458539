"""What a user can mend, what makes a result doubtful, and the end of a job that they called off."""

from dataclasses import dataclass


class UserError(Exception):
    """A fault in a file or a setting. The message says what is wrong, where, and what to do.

    `setting` names the settings field at fault, so that the window can show the message beside its control.
    """

    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(message)
        self.setting = setting


@dataclass(frozen=True)
class ResultWarning:
    """A Note that is a warning, in words: `code` is for programs, and `text` says what is uncertain and what to do."""

    code: str
    text: str


class Cancelled(Exception):
    """A job was stopped before it had learned anything to keep."""
