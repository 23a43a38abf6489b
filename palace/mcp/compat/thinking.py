"""The sequential thinking tool. Its steps are only counted, and just the last one is stored in memory."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from palace.errors import PalaceError
from palace.mcp.call import Call
from palace.mcp.compat.answers import Answer
from palace.mcp.current_session import current_session
from palace.mcp.registry import tool
from palace.operations.sessions.activity import save_conclusion

MAX_BRANCHES = 100
MAX_BRANCH_NAME = 128


@dataclass
class _History:
    length: int = 0
    branches: list[str] = field(default_factory=list)


@tool("thinking", foreign=True, camel_case=True)
def sequentialthinking(
    call: Call,
    thought: Annotated[str, "This step of your reasoning."],
    next_thought_needed: Annotated[bool, "False for the last step, which is saved."],
    thought_number: Annotated[int, "This step's number.", Meta(ge=1)],
    total_thoughts: Annotated[int, "How many steps you now expect.", Meta(ge=1)],
    is_revision: Annotated[bool, "It corrects an earlier step."] = False,
    revises_thought: Annotated[int | None, "The step that it corrects.", Meta(ge=1)] = None,
    branch_from_thought: Annotated[int | None, "The step that it branches from.", Meta(ge=1)] = None,
    branch_id: Annotated[str, "The branch's name.", Meta(max_length=MAX_BRANCH_NAME)] = "",
    needs_more_thoughts: Annotated[bool, "You need more steps than you expected."] = False,
) -> Answer:
    """Reason one step at a time, revising and branching as you learn."""
    if not thought.strip():
        raise PalaceError("The thought is empty. Write this step of your reasoning.")
    saved = (
        {}
        if next_thought_needed
        else {"savedAs": save_conclusion(call.project, thought, current_session(call))}
    )
    history = call.server.kept(_History)
    history.length += 1
    if branch_from_thought and branch_id and branch_id not in history.branches:
        history.branches = [*history.branches, branch_id][-MAX_BRANCHES:]
    return {
        "thoughtNumber": thought_number,
        "totalThoughts": max(total_thoughts, thought_number),
        "nextThoughtNeeded": next_thought_needed,
        "branches": history.branches,
        "thoughtHistoryLength": history.length,
        **saved,
    }
