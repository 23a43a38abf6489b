"""Facts that hold for a time: from their start up to, but not including, their end."""

from collections.abc import Sequence
from typing import NamedTuple

from palace.errors import PalaceError
from palace.memory.meta import FactMeta
from palace.memory.records import FACT, Record, Selection
from palace.memory.storage.store import Store
from palace.workspace.clock import instant, plain, timestamp

FACTS_PATH = "/project/facts"


class Triple(NamedTuple):
    subject: str
    predicate: str
    object: str

    @classmethod
    def of(cls, fact: Record) -> "Triple":
        meta = FactMeta.of(fact)
        return cls(meta.subject, meta.predicate, meta.object)

    def keys(self) -> dict[str, str]:
        """The normalised parts, by the names of their fields in `FactMeta`."""
        return {f"{part}_key": key_of(text) for part, text in self._asdict().items()}


def key_of(name: str) -> str:
    """Normalise a name, so that `Works on` and `works_on` are the same."""
    return "_".join(name.casefold().split())


def holds_at(fact: Record, moment: str) -> bool:
    return (fact.valid_from or "") <= moment and (fact.valid_to is None or moment < fact.valid_to)


def matching(stores: Sequence[Store], **keys: str) -> list[Record]:
    """The facts whose `FactMeta` fields have these values, the earliest to start first."""
    found = [
        fact
        for store in stores
        for fact in store.find(Selection(kinds=[FACT], meta=FactMeta.entries(**keys)), "oldest")
    ]
    return sorted(found, key=start_of)


def start_of(fact: Record) -> tuple[str, str]:
    return fact.valid_from or "", fact.created_at


def add(
    store: Store, stores: Sequence[Store], triple: Triple, start: str | None, end: str | None, **sources: str
) -> Record:
    """Add a fact to `store`, unless one of `stores` has it already.

    A fact with no times starts when the last fact with its subject and predicate ended. If none has ended, it
    has always held. `sources` are the fields of `FactMeta` that say where it came from.
    """
    if not all(part.strip() for part in triple):
        raise PalaceError("A fact needs a subject, a predicate and an object. One of them is empty.")
    valid_from, valid_to = instant(start) if start else None, instant(end) if end else None
    if valid_from and valid_to and valid_to < valid_from:
        raise PalaceError(f"The fact would end ({end}) before it starts ({start}). Check the dates.")
    keys, now = triple.keys(), timestamp()
    with store.transaction():
        siblings = matching(stores, subject_key=keys["subject_key"], predicate_key=keys["predicate_key"])
        for twin in (fact for fact in siblings if Triple.of(fact).keys() == keys):
            if twin.valid_to == valid_to and valid_from in (None, twin.valid_from):
                return twin
            # An open fact is being stated again with a start. The earlier of the two starts is kept.
            if valid_from and twin.valid_to is None and valid_to is None:
                if valid_from >= (twin.valid_from or ""):
                    return twin
                owner = next(each for each in stores if each.space == twin.space)
                return owner.update(twin, valid_from=valid_from)
        if not (valid_from or valid_to):
            valid_from = max((f.valid_to for f in siblings if f.valid_to and f.valid_to <= now), default=None)
        fields = {"valid_from": valid_from, "valid_to": valid_to, "status": _status(valid_to)}
        meta = FactMeta.entries(**triple._asdict(), **keys, **sources)
        return store.add(Record.new(FACT, FACTS_PATH, " ".join(triple), meta=meta, **fields))


def invalidate(stores: Sequence[Store], triple: Triple, ended: str | None) -> Record:
    """End an open fact at the given time, or else at the start of today."""
    now, endings = timestamp(), []
    for store in stores:
        for fact in matching([store], **triple.keys()):
            if fact.valid_to is None or fact.valid_to > now:
                end = instant(ended) if ended else max(instant(now[:10]), fact.valid_from or "")
                if end < (fact.valid_from or ""):
                    start = plain(fact.valid_from)
                    raise PalaceError(
                        f"The fact starts at {start}, so it can't end at {ended}. Check the date."
                    )
                endings.append((store, fact, end))
    if not endings:
        raise PalaceError(
            f"There is no open fact {' '.join(triple)[:200]!r}. Query its subject to see those."
        )
    closed = [store.update(fact, valid_to=end, status=_status(end)) for store, fact, end in endings]
    return closed[-1]


def _status(end: str | None) -> str:
    """An ended fact is retired, which keeps it out of recall but not out of the timeline."""
    return "obsolete" if end and end <= timestamp() else "active"
