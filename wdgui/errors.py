"""The one error type for what a user can mend, and the end of a job that they called off."""


class UserError(Exception):
    """A fault in a file or a setting. The message says what is wrong, where, and what to do.

    `setting` names the settings field at fault, so that the window can show the message beside its control.
    """

    def __init__(self, message: str, setting: str = "") -> None:
        super().__init__(message)
        self.setting = setting


class Cancelled(Exception):
    """A job was stopped before it had learned anything to keep."""
