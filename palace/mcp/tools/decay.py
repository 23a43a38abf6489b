"""Tools that lower confidence in unused learnings, and raise it in useful ones."""

from typing import Annotated

from msgspec import Meta

from palace.mcp.arguments import Alias
from palace.mcp.call import Call
from palace.mcp.registry import tool
from palace.memory.notes.decay import LONGEST_DAYS, REINFORCEMENT
from palace.operations.notes import confidence
from palace_outputs.document import Document

Days = Annotated[
    int | None,
    "Days unused before decay starts. Default: the decayDays setting.",
    Meta(ge=0, le=LONGEST_DAYS),
]
Learning = Annotated[str, "The learning's id.", Alias("learningId")]


@tool("decay", read_only=True)
def decay_stats(call: Call, days: Days = None) -> Document:
    """Count the learnings that are unused or about to lose confidence, and show the decay settings."""
    return confidence.decay_stats(call.project, days)


@tool("decay", read_only=True)
def decay_preview(call: Call, days: Days = None) -> Document:
    """Show which unused learnings would lose confidence, and how much. Nothing is changed."""
    return confidence.preview_decay(call.project, days)


@tool("decay", destructive=True)
def decay_apply(call: Call, days: Days = None) -> Document:
    """Lower the confidence of unused learnings. Calling it again right away changes nothing."""
    return confidence.apply_decay(call.project, days)


@tool("decay")
def decay_reinforce(call: Call, id_: Learning) -> Document:
    """Add 0.1 to a learning's confidence, mark it as just used, and confirm that it holds for the current
    code.
    """
    return confidence.reinforce(call.project, id_)


@tool("decay")
def decay_boost(
    call: Call,
    id_: Learning,
    amount: Annotated[float, "How much confidence to add.", Meta(gt=0, le=1)] = REINFORCEMENT,
) -> Document:
    """Raise a learning's confidence and mark it as just used, without confirming it for code that has
    changed.
    """
    return confidence.boost(call.project, id_, amount)
