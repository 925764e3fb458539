"""The Keras file, with its columns as further members of the archive."""

from io import BytesIO
from zipfile import ZipFile

import wdgui.engine  # noqa: F401  (it loads TensorFlow without its start-up messages)
from wdgui.export.contents import ExportContents
from wdgui.export.graph import build
from wdgui.keras.export import KerasBuilder, saved


def as_keras(contents: ExportContents) -> bytes:
    buffer = BytesIO(saved(contents.folded.width, lambda inputs: build(contents.folded, KerasBuilder(), inputs)))
    with ZipFile(buffer, "a") as archive:
        archive.writestr("README.txt", "\n".join(contents.lines()) + "\n")
        for side, text in contents.columns().items():
            archive.writestr(f"{side}.json", text)
    return buffer.getvalue()
