"""What the window and the commands do to their own process, and `import wdgui` never does to a user's."""

import gc
from functools import cache
from threading import Lock

from wdgui.training.job import load_engine

loading = Lock()  # while it is held, a search for garbage would take long and find none


@cache
def load_engine_and_freeze() -> None:
    """TensorFlow's objects live as long as the program, and would slow each garbage collection and the exit."""
    with loading:
        load_engine()
        gc.freeze()
