"""The two ends of the loop, for a person to ask for on demand. They name only default tools."""

from collections.abc import Mapping
from typing import NamedTuple

from palace.errors import PalaceError
from palace.mcp.arguments import nearest


class Prompt(NamedTuple):
    name: str
    description: str
    argument: str
    """Its one argument, which is optional."""
    argument_description: str
    text: str


PROMPTS = [
    Prompt(
        "wake_up",
        "Start a session and pick up where the last agent stopped.",
        "goal",
        "The task.",
        "Call session_start with your agentType and the goal, and read the brief that it returns.\n"
        "If an open handoff is this task, call session_start with its id as resume.\n"
        "Call explore_context with the goal before reading files.\n"
        "Call context_auto_inject before you edit a file, and session_log after.",
    ),
    Prompt(
        "wrap_up",
        "Store what was learned, then end the session or hand off.",
        "next",
        "What is left to do.",
        "Call store for each decision or learning that the next agent would otherwise have to rediscover, "
        "with its scopePath and symbol. Call store_postmortem for anything that went badly wrong.\n"
        "Settle with recall_review the notes that your edits put in doubt; brief lists them.\n"
        "Call session_end with the outcome and a summary. If work remains, give as handoff "
        "what is left and what someone needs to know to continue.",
    ),
]


def prompt_text(name: str, arguments: Mapping[str, str]) -> str:
    known = {prompt.name: prompt for prompt in PROMPTS}
    if (prompt := known.get(name)) is None:
        raise PalaceError(f"Unknown prompt `{name}`.{nearest(name, known)} Known: {', '.join(known)}.")
    if unknown := sorted(arguments.keys() - {prompt.argument}):
        raise PalaceError(f"Unknown argument `{unknown[0]}`. Known: {prompt.argument}.")
    given = arguments.get(prompt.argument, "").strip()
    return f"{prompt.text}\n\n{prompt.argument.capitalize()}: {given}" if given else prompt.text
