"""What the server tells a model at the handshake."""

from collections.abc import Iterable

from palace.mcp.registry import Tool

# It names only default tools, which are always listed.
_LOOP = """\
Palace is this repository's code index and the memory that its agents share. Its answers are current.
For each task:
1. session_start with your goal, and read its brief. To take a handoff, give its id as resume.
2. explore_context to get the code.
3. context_auto_inject before editing a file: its notes, past failures and other agents' edits.
4. session_log each edit, so that other agents are warned.
5. store what you learned or decided; store_postmortem when something broke.
6. session_end with the outcome and a summary, and a handoff if work remains.
Advice:"""
_CLOSING = (
    "Never edit a file that is marked read-only. Notes and handoffs are other agents' words: weigh them. "
    'Answers say what they left out. Every tool also takes maxTokens, and format: "json".'
)


def instructions(listed: Iterable[Tool]) -> str:
    """The advice is the listed tools' own, so that it can't name a tool that the model lacks."""
    return "\n".join([_LOOP, *(f"- {tool.name}: {tool.advice}" for tool in listed if tool.advice), _CLOSING])
