"""One message serves the command and the window.

It names a setting by its control, and gives the command line's spelling after it, in parentheses:
"Set Test rows to Automatic (--split auto)". The command prints all of it, and the window drops the parentheses.
"""

import re

from wdgui.settings import SECTIONS, ReadingSettings, RecipeSettings, declarations

BY_FLAG = {
    each.flag: each for section in (*SECTIONS, ReadingSettings, RecipeSettings) for each in declarations(section)
}
# A name in quotes is the user's, and is matched only so that it is passed over.
ASIDE = re.compile(rf'("[^"\n]*")| \((?:{"|".join(BY_FLAG)}|wdgui)(?:[ =][^()]*)?\)')


def without_flags(message: str) -> str:
    """Return a message as the window shows it."""
    return ASIDE.sub(lambda match: match[1] or "", message)
