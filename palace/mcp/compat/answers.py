"""What the translated tools' arguments and answers have in common."""

from typing import Annotated, Any

from msgspec import Meta

from palace.memory.records import PERSONAL, Record
from palace.memory.search.hybrid import SearchResult

Answer = dict[str, Any]
Limit = Annotated[int, "Most results.", Meta(ge=1, le=10_000)]
Offset = Annotated[int, "How many to skip.", Meta(ge=0, le=10**9)]


class YamlAnswer(dict[str, Any]):
    """An answer that the caller asked to have as YAML instead of JSON."""


def how_searched(found: SearchResult) -> Answer:
    return {"search_mode": found.mode} | ({"note": found.caveat} if found.caveat else {})


def closeness(similarity: float) -> Answer:
    return {"similarity": round(similarity, 3), "distance": round(1 - similarity, 3)}


def stored_in(record: Record) -> Answer:
    return {"stored_in": "personal memory" if record.space == PERSONAL else "project memory"}
