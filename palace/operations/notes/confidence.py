"""What moves confidence in a learning: disuse, reinforcement, and how decisions turned out."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.meta import NoteMeta
from palace.memory.notes import decay
from palace.memory.records import Record, Selection
from palace.operations.notes.anchored import reanchored
from palace.operations.notes.holders import holder_of
from palace.operations.notes.store import changed
from palace.project import Project
from palace.workspace.clock import timestamp
from palace.workspace.config.settings import ConfidenceDecay
from palace_outputs.documents.note_review import ConfidenceChange, Decay, DecayStats, DecisionOutcome
from palace_outputs.documents.notes import Changed

Outcome = Literal["success", "failed", "mixed"]
OUTCOME_WEIGHTS = {"success": 0.1, "failed": -0.1, "mixed": 0.0}
# A learning that spoke against a decision gains when the decision fails.
_SIDES = {"contradicts": -1, "supersedes": 0}
_LISTED = 200


def decay_stats(project: Project, days: int | None = None) -> DecayStats:
    store, settings = project.memory.shared, _settings(project, days)
    return DecayStats(
        learnings=store.count(decay.LEARNINGS),
        idle=store.count(decay.idle(settings)),
        due=len(decay.due(store, settings)),
        decay_days=settings.decay_days,
        decay_rate=settings.decay_rate,
        decay_interval=settings.decay_interval,
        min_confidence=settings.min_confidence,
    )


def preview_decay(project: Project, days: int | None = None) -> Decay:
    return _decay(decay.due(project.memory.shared, _settings(project, days)), applied=False)


def apply_decay(project: Project, days: int | None = None) -> Decay:
    return _decay(decay.apply(project.memory.shared, _settings(project, days)), applied=True)


def reinforce(project: Project, learning_id: str) -> Changed:
    """Raise a learning's confidence, and anchor it again to the code as it is now."""
    project = holder_of(project, learning_id)
    learning = live_learning(project, learning_id)
    confidence = decay.moved(learning.confidence, decay.REINFORCEMENT)
    anchors = reanchored(project, learning)
    revised = project.memory.update(learning, confidence=confidence, used_at=timestamp(), anchors=anchors)
    return changed(revised, f"reinforced, from {learning.confidence:.0%} to {confidence:.0%}.")


def boost(project: Project, learning_id: str, amount: float = decay.REINFORCEMENT) -> Changed:
    project = holder_of(project, learning_id)
    learning = live_learning(project, learning_id)
    confidence = decay.moved(learning.confidence, amount)
    revised = project.memory.update(learning, confidence=confidence, used_at=timestamp())
    return changed(revised, f"boosted, from {learning.confidence:.0%} to {confidence:.0%}.")


def record_outcome(project: Project, decision_id: str, outcome: Outcome, notes: str = "") -> DecisionOutcome:
    """Record how a decision turned out, and adjust the confidence of the learnings linked to it.

    A later outcome replaces the earlier one, and undoes its adjustment.
    """
    memory, changes = holder_of(project, decision_id).memory, []
    # Check the id first, because starting a transaction would create the memory file.
    memory.get(decision_id, "decision")
    with memory.shared.transaction():
        decision = memory.get(decision_id, "decision")
        meta = NoteMeta.revised(decision, "outcome_note", outcome=outcome, outcome_notes=notes.strip())
        memory.update(decision, meta=meta)
        links = [*memory.shared.links(sources=[decision.id]), *memory.shared.links(target=decision.id)]
        # A learning is adjusted once, however many links it has. The links store the amount, to undo it
        # later.
        ties = {link.source if link.target == decision.id else link.target: link for link in links}
        for learning in memory.find(Selection(ids=list(ties), kinds=["learning"], live=True), "oldest"):
            tie = ties[learning.id]
            earlier = float(tie.detail.get("moved", 0))
            amount = OUTCOME_WEIGHTS[outcome] * _SIDES.get(tie.relation, 1)
            confidence = decay.moved(learning.confidence, amount - earlier)
            if confidence != learning.confidence:
                memory.update(learning, confidence=confidence)
                total = round(earlier + confidence - learning.confidence, 4)
                for link in links:
                    if learning.id in (link.source, link.target):
                        memory.shared.link(replace(link, detail=link.detail | {"moved": total}))
                changes.append(_change(learning, confidence))
    return DecisionOutcome(id=decision.id, outcome=outcome, learnings=changes)


def live_learning(project: Project, learning_id: str) -> Record:
    learning = holder_of(project, learning_id).memory.get(learning_id, "learning")
    if not learning.is_live:
        raise PalaceError(f"{learning.id} is {learning.status}. If it holds after all, store it again.")
    return learning


def _settings(project: Project, days: int | None) -> ConfidenceDecay:
    settings = project.workspace.config.confidence_decay
    return settings if days is None else replace(settings, decay_days=days)


def _decay(fades: Sequence[decay.Decayed], *, applied: bool) -> Decay:
    shown = [_change(fade.record, fade.confidence) for fade in fades[:_LISTED]]
    omitted = {"learnings": len(fades) - _LISTED} if len(fades) > _LISTED else {}
    return Decay(applied=applied, count=len(fades), learnings=shown, omitted=omitted)


def _change(learning: Record, after: float) -> ConfidenceChange:
    return ConfidenceChange(id=learning.id, content=learning.body, before=learning.confidence, after=after)
