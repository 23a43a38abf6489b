"""Chooses and loads a sentence-embedding model in ONNX form, from the model hub or from a folder."""

import hashlib
import os
import threading
import time
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from palace.errors import PalaceError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vector: TypeAlias = "NDArray[np.float32]"

MAX_TOKENS = 256
RETRY_SECONDS = 300
"""After a model fails to load, it is not tried again for this long, so that offline searches stay fast."""
_BATCH = 16
_CHARACTERS_PER_TOKEN = 12
_WEIGHTS = ("onnx/model.onnx", "model.onnx")

_models: dict[str, "Model"] = {}
_failures: dict[str, tuple[float, str]] = {}
_loading = threading.Lock()


class Model:
    def __init__(self, name: str) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        self.name = name
        vocabulary, weights = _file(name, ["tokenizer.json"]), _file(name, _WEIGHTS)
        tokenizer = Tokenizer.from_file(str(vocabulary))
        tokenizer.truncation, tokenizer.padding = Truncation(MAX_TOKENS), Padding()
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        # Threads that spin between searches would take a core from the editor.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        (probe,) = self.embed(["What this model makes of a sentence tells it from any other."])
        self.dimensions = len(probe)
        self.key = hashlib.sha256(f"{name} {weights.stat().st_size}".encode()).hexdigest()[:12]
        """Identifies the model. Vectors can be compared only if they were made under the same key."""

    def embed(self, texts: Sequence[str]) -> list[Vector]:
        """A vector of unit length for each text. Only the start of a long text is used."""
        starts = [
            text[: MAX_TOKENS * _CHARACTERS_PER_TOKEN].encode(errors="replace").decode() for text in texts
        ]
        # A batch is padded to its longest text, so like lengths go together.
        order = sorted(range(len(starts)), key=lambda position: len(starts[position]))
        vectors: dict[int, Vector] = {}
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            vectors.update(zip(batch, self._run([starts[position] for position in batch]), strict=True))
        return [vectors[position] for position in range(len(starts))]

    def _run(self, texts: list[str]) -> Vector:
        import numpy as np

        encoded = self._tokenizer.encode_batch(texts)
        mask = np.array([each.attention_mask for each in encoded], np.int64)
        tokens = np.array([each.ids for each in encoded], np.int64)
        offered = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
        output = self._session.run(None, {i.name: offered[i.name] for i in self._session.get_inputs()})[0]
        pooled = (output * mask[:, :, None]).sum(axis=1) if output.ndim == 3 else output
        lengths = np.linalg.norm(pooled, axis=1, keepdims=True)
        return np.asarray(pooled / np.maximum(lengths, 1e-9), np.float32)


def load_model(name: str) -> Model:
    with _loading:
        failed_at, reason = _failures.get(name, (float("-inf"), ""))
        if name not in _models and time.monotonic() - failed_at > RETRY_SECONDS:
            try:
                _models[name] = Model(name)
            except Exception as error:  # the hub, the tokenizer and the runtime share no base class
                cause = str(error).strip().partition("\n")[0][:200].rstrip(".") or type(error).__name__
                reason = f"the model {name} can't be loaded ({cause}). Check the network, or PALACE_MODEL"
                _failures[name] = time.monotonic(), reason
        if name not in _models:
            raise SemanticUnavailableError(reason)
        return _models[name]


def _file(model: str, spellings: Sequence[str]) -> Path:
    # Only a path that can't be a hub name is a folder, or a repository could supply the default model.
    if os.path.isabs(folder := os.path.expanduser(model)) or model.startswith("."):
        found = [Path(folder, name) for name in spellings if Path(folder, name).is_file()]
    else:
        found = _from_hub(model, spellings)
    if not found:
        raise FileNotFoundError(f"it has no {' or '.join(spellings)}")
    return found[0]


def _from_hub(model: str, spellings: Sequence[str]) -> list[Path]:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in spellings:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return [Path(cached)]
    for name in spellings:
        try:
            return [Path(hf_hub_download(model, name))]
        except RemoteEntryNotFoundError:
            continue
    return []


DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LIBRARIES = ("lancedb", "onnxruntime", "tokenizers", "huggingface_hub")


class SemanticUnavailableError(PalaceError):
    """Search by meaning is unavailable. The message is a clause that completes "Keywords only: ..."."""


def chosen_model() -> str:
    """The model's name on the hub, or its folder, from the environment. This loads nothing.

    Raises `SemanticUnavailableError` if the model is turned off or its libraries are not installed.
    """
    model = os.environ.get("PALACE_MODEL", "").strip() or DEFAULT_MODEL
    if model.lower() == "off":
        raise SemanticUnavailableError("PALACE_MODEL is off")
    if not all(map(find_spec, _LIBRARIES)):
        raise SemanticUnavailableError("the `semantic` extra is not installed")
    return model
