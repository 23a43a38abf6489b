"""The pass that every answer goes through on its way out, before its budget is counted.

The index hands out file text and symbols that are masked already. This pass is for all other text, such as
commit messages, the names of imports, and the caller's own words. It visits every field, so a new kind of
answer is covered without doing anything.
"""

import functools
import operator
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from palace.workspace.secrets.masking import find_credential, mask_secrets

T = TypeVar("T")

_SHORTEST_WITH_SECRET = 9
_LONGEST_CACHED = 400


def masked_answer(answer: T) -> T:
    """Return a document, or plain JSON data, with its secrets masked. The original is not changed."""
    masked: T = _masked(answer, "")
    return masked


def _masked(value: Any, path: str) -> Any:
    if isinstance(value, str):
        if len(value) < _SHORTEST_WITH_SECRET:
            return value
        is_secret = _holds_secret(value) if len(value) <= _LONGEST_CACHED else find_credential(value)
        # A line of a file is judged as the index judged it, by that file's language.
        return mask_secrets(value, path) if is_secret else value
    if isinstance(value, list):
        items = [_masked(item, path) for item in value]
        return value if all(map(operator.is_, items, value)) else items
    if isinstance(value, dict):
        return {key: _masked(item, path) for key, item in value.items()}
    if isinstance(value, Struct) and not getattr(value, "verbatim", False):
        path = getattr(value, "path", None) or path
        changed = {
            field: masked
            for field, item in zip(value.__struct_fields__, astuple(value), strict=True)
            if item and (masked := _masked(item, path)) is not item
        }
        return replace(value, **changed) if changed else value
    return value


_holds_secret = functools.lru_cache(maxsize=8192)(find_credential)
