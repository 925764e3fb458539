"""One message serves the command and the window.

It names a setting by its control, and gives the command line's spelling after it, in parentheses:
"Set Test rows to Automatic (--split auto)". The command prints all of it, and the window drops the parentheses.
"""

import re

# A name in quotes is the user's, and is matched only so that it is passed over. So is what a file's ending follows.
ASIDE = re.compile(r'("[^"\n]*")| \((?:--[a-z]|wdgui )[^()]*\)(?!\.?\w)')


def without_flags(message: str) -> str:
    """Return a message as the window shows it."""
    return ASIDE.sub(lambda match: match[1] or "", message)
