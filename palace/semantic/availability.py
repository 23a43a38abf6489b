"""Whether searching by meaning can be tried, found out without loading anything."""

import os
from importlib.util import find_spec

from palace.errors import PalaceError

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LIBRARIES = ("lancedb", "onnxruntime", "tokenizers", "huggingface_hub")


class NoMeaningError(PalaceError):
    """Why a search can only go by keywords. The message ends a sentence."""


def chosen_model() -> str:
    """A name on the model hub, or a folder. It is the user's setting, never the repository's."""
    model = os.environ.get("PALACE_MODEL", "").strip() or DEFAULT_MODEL
    if model.lower() == "off":
        raise NoMeaningError("PALACE_MODEL is off")
    if not all(map(find_spec, _LIBRARIES)):
        raise NoMeaningError("the `semantic` extra is not installed")
    return model
