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
    int | None, "Days unused before decay starts. Default: decayDays.", Meta(ge=0, le=LONGEST_DAYS)
]
Learning = Annotated[str, "The learning.", Alias("learningId")]


@tool("decay", read_only=True)
def decay_stats(call: Call, days: Days = None) -> Document:
    """Count the learnings that are unused or due to decay, and show the settings."""
    return confidence.decay_stats(call.project, days)


@tool("decay", read_only=True)
def decay_preview(call: Call, days: Days = None) -> Document:
    """Show which learnings would lose confidence, and how much."""
    return confidence.preview_decay(call.project, days)


@tool("decay", destructive=True)
def decay_apply(call: Call, days: Days = None) -> Document:
    """Lower the confidence of unused learnings. Applying twice changes nothing more."""
    return confidence.apply_decay(call.project, days)


@tool("decay")
def decay_reinforce(call: Call, id_: Learning) -> Document:
    """Add 0.1 to a learning's confidence, restart its clock and accept its code as it now is."""
    return confidence.reinforce(call.project, id_)


@tool("decay")
def decay_boost(
    call: Call, id_: Learning, amount: Annotated[float, "How much to add.", Meta(gt=0, le=1)] = REINFORCEMENT
) -> Document:
    """Raise a learning's confidence and restart its clock, without vouching for changed code."""
    return confidence.boost(call.project, id_, amount)
