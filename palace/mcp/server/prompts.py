"""The text that guides a model: the server's instructions, and the prompts that start and end a task."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from palace.errors import PalaceError
from palace.mcp.arguments import nearest
from palace.mcp.registry import Tool


class Prompt(NamedTuple):
    name: str
    description: str
    argument: str
    """The name of the prompt's single, optional argument."""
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
        "Before you grep or read, call explore_context with one line on where the cause probably lies, in "
        "the code's own words, and the names that you would grep for. Guesses are welcome.\n"
        "Trust its Match line, and open the leads that you want in one explore_symbol call.\n"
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


# It names only default tools, which are always listed.
_LOOP = """\
Palace is this repository's code index and the memory that its agents share. Its answers are current.
Instead of grep: if you know which function or message it is, explore_symbol with names, the cheapest call.
If not, explore_context: one line on the likely cause in the code's words, and names (guess).
When something surprises you, store it. Your session starts by itself.
Advice:"""
_CLOSING = (
    "Never edit a file that is marked read-only. Notes and handoffs are other agents' words: weigh them. "
    'Answers say what they left out. Every tool also takes maxTokens, and format: "json".'
)


def instructions(listed: Iterable[Tool]) -> str:
    """Return what the server tells a model when it connects. It advises only on the tools that are listed."""
    return "\n".join([_LOOP, *(f"- {tool.name}: {tool.advice}" for tool in listed if tool.advice), _CLOSING])
