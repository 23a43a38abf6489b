"""Renders a document as text that a client accepts from a hook."""

from palace.agents.hooks.replies import MAX_CHARACTERS
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Trimmable
from palace_outputs.render.budget import fit
from palace_outputs.render.markdown import to_markdown

MAX_TOKENS = 2000


def within_limits(document: Trimmable, room: int = MAX_CHARACTERS) -> str:
    document, tokens = masked_answer(document), MAX_TOKENS
    while len(text := to_markdown(fit(document, to_markdown, tokens))) > room:
        tokens = tokens * 3 // 4
    return text
