"""Start wdgui: with no arguments, its window."""

import sys

from wdgui.cli import main

if __name__ == "__main__":
    sys.exit(main())
