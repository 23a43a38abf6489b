"""Lowers the confidence of learnings that nobody has used for a while."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from palace.memory.meta import DecayProgress, NoteMeta
from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp
from palace.workspace.config.settings import ConfidenceDecay

LEARNINGS = Selection(kinds=["learning"], live=True)
REINFORCEMENT = 0.1
LONGEST_DAYS = 100_000
"""The longest period that is accepted, since a longer one could reach back past the earliest date."""
_BATCH = 200
"""Learnings are updated in batches of this size, so that other writers needn't wait for all of them."""


class Decayed(NamedTuple):
    record: Record
    idle_days: int
    steps: int
    """The whole intervals since the grace period ended, including those that were applied earlier."""
    confidence: float


def moved(confidence: float, amount: float) -> float:
    """Add an amount to a confidence, keeping the result between 0 and 1."""
    return round(min(1.0, max(0.0, confidence + amount)), 4)


def idle(settings: ConfidenceDecay) -> Selection:
    since = timestamp(timedelta(days=min(settings.decay_days, LONGEST_DAYS)))
    return Selection(kinds=["learning"], live=True, unused_since=since)


def due(store: Store, settings: ConfidenceDecay) -> list[Decayed]:
    """The learnings whose confidence is due to fall, the longest unused first."""
    fades = (_fade(record, settings) for record in store.find(idle(settings), "oldest"))
    return sorted(filter(None, fades), key=lambda fade: -fade.idle_days)


def apply(store: Store, settings: ConfidenceDecay) -> list[Decayed]:
    ids = [fade.record.id for fade in due(store, settings)]
    applied = []
    for start in range(0, len(ids), _BATCH):
        with store.transaction():
            # Read again under the lock: another process may have used or decayed them since.
            for record in store.find(Selection(ids=ids[start : start + _BATCH], live=True)):
                if fade := _fade(record, settings):
                    meta = NoteMeta.revised(record, decay=DecayProgress(record.used_at, fade.steps))
                    # Decay is not an edit, so the time of the last edit stays as it is.
                    store.update(record, confidence=fade.confidence, meta=meta, updated_at=record.updated_at)
                    applied.append(fade)
    return sorted(applied, key=lambda fade: -fade.idle_days)


def _fade(record: Record, settings: ConfidenceDecay) -> Decayed | None:
    idle_days = (datetime.now(UTC) - datetime.fromisoformat(record.used_at).astimezone(UTC)).days
    steps = (idle_days - settings.decay_days) // settings.decay_interval
    progress = NoteMeta.of(record).decay
    owed = steps - progress.steps if progress and progress.since == record.used_at else steps
    confidence = max(settings.min_confidence, moved(record.confidence, -owed * settings.decay_rate))
    return (
        Decayed(record, idle_days, steps, confidence) if owed > 0 and confidence < record.confidence else None
    )
