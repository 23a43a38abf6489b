"""How an answer shows a memory: its fields, the caller's choice among them, and the format."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.compat.answers import Answer, YamlAnswer
from palace.mcp.compat.memory_engine.tree import tree_labels, version_hash, written
from palace.memory.records import Record
from palace.workspace.secrets.answers import masked_answer

Select = Annotated[
    Sequence[str] | None, "Only these fields, such as id, meta.topic or content:200.", Meta(min_length=1)
]
Format = Annotated[Literal["json", "compact", "yaml"], "compact is the same as json."]

SNAPSHOT = ("content", "meta", "tree", "name", "temporal", "version", "versionHash")
_FIELDS = ("id", *SNAPSHOT, "hasEmbedding", "createdAt", "createdBy", "updatedAt", "score")
_SLICE = re.compile(r"content:(?:([0-9]{1,9}):([0-9]{0,9})|([0-9]{1,9}))")


def shown(record: Record) -> Answer:
    start, end = (moment and moment.replace(".000000", "") for moment in (record.valid_from, record.valid_to))
    return {
        "id": record.id,
        "content": record.body,
        "meta": record.meta,
        "tree": written(tree_labels(record.space, record.path)),
        "name": record.name,
        "temporal": {"start": start, "end": end} if start else None,
        "version": record.version,
        "versionHash": version_hash(record),
        "createdAt": record.created_at,
        "createdBy": record.author or None,
        "updatedAt": record.updated_at,
    }


def formatted(answer: Answer, answer_format: str) -> Answer:
    return YamlAnswer(answer) if answer_format == "yaml" else answer


class Projection:
    """The fields that `select` asks for. With no `select`, that is all of them."""

    def __init__(self, selectors: Sequence[str] | None) -> None:
        self._meta_keys: list[str] = []
        self._range: tuple[int, int | None] | None = None
        names = set()
        for selector in selectors or ():
            if selector in _FIELDS:
                names.add(selector)
            elif selector.startswith("meta.") and selector != "meta.":
                self._meta_keys.append(selector.removeprefix("meta."))
            elif found := _SLICE.fullmatch(selector):
                start, end = int(found[1] or 0), found[2] or found[3]
                wanted = start, int(end) if end else None
                if self._range not in (None, wanted):
                    raise PalaceError("`select` has two different slices of the content. Keep one.")
                self._range = wanted
            else:
                raise PalaceError(
                    f"{selector[:80]!r} can't be selected. Use meta.KEY, content:N, content:M:N, content:M: "
                    f"or one of: {', '.join(_FIELDS)}."
                )
        self._names = None if selectors is None else names

    def of(self, memory: Answer) -> Answer:
        if self._names is None:
            return memory
        chosen = {name: value for name, value in memory.items() if name in self._names}
        if self._meta_keys and "meta" in memory and "meta" not in chosen:
            chosen["meta"] = {key: memory["meta"][key] for key in self._meta_keys if key in memory["meta"]}
        if self._range and "content" in memory:
            # The protocol counts UTF-16 code units. Half of a character is left out, as it can't be sent.
            # Masking comes first, because it would not recognise a part of a secret.
            units, (start, end) = masked_answer(memory["content"]).encode("utf-16-le"), self._range
            chosen["content"] = units[2 * start : end and 2 * end].decode("utf-16-le", "ignore")
            chosen["contentLength"] = len(units) // 2
        return chosen
