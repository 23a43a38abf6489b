"""What the server tells a model at the handshake."""

from collections.abc import Iterable

from palace.mcp.registry import Tool

_OPENING = "Palace indexes this repository and updates the index before every answer, so answers are current."
_CLOSING = (
    "Never edit a file that is marked read-only. Answers say what they left out. "
    'Every tool also takes maxTokens, and format: "json".'
)


def instructions(listed: Iterable[Tool]) -> str:
    """Built from the listed tools' own advice, so that it can't name a tool that the model lacks."""
    return "\n".join(
        [_OPENING, *(f"- {tool.name}: {tool.advice}" for tool in listed if tool.advice), _CLOSING]
    )
