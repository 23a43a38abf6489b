"""Writes every answer within its token limit, whatever the tool returned."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec

from palace.mcp.call import Format
from palace.mcp.compat.answers import YamlAnswer
from palace.mcp.registry import ANSWER_TOKENS
from palace.mcp.server.warnings import with_warnings
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Document, Trimmable, left_out, to_json
from palace_outputs.render.budget import fit, shorten
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens

_ERROR_END_CHARACTERS = 300


class Answer(NamedTuple):
    text: str
    document: Document | None = None
    """What the text shows, after any cut to fit the budget. Other servers' protocols have none."""


def is_listing(document: Document) -> bool:
    """Tell a listing, which is routinely cut, from a record or a report, which is wanted whole."""
    return isinstance(document, Trimmable) and document.may_be_cut()


def render(
    document: Document, answer_format: Format, max_tokens: int, warnings: Sequence[str] = ()
) -> Answer:
    """Render any document within the budget, or raise `BudgetTooSmallError`."""
    document = masked_answer(document)

    def write(part: Document, omitted: Mapping[str, int] | None = None) -> str:
        # Only a listing has a field that counts its cuts.
        told = [*warnings, _notice(omitted)] if omitted else warnings
        return with_warnings(text_of(part, answer_format), told, answer_format)

    if isinstance(document, Trimmable) and document.may_be_cut():
        listing = fit(document, write, max_tokens)
        return Answer(write(listing), listing)
    shown, omitted = shorten(document, write, max_tokens)
    return Answer(write(shown, omitted), shown)


def render_data(data: object, max_tokens: int) -> Answer:
    """Render the answer of another server's protocol within the budget, as valid JSON or YAML."""
    encode = msgspec.yaml.encode if isinstance(data, YamlAnswer) else msgspec.json.encode

    def write(kept: object, omitted: Mapping[str, int]) -> str:
        if omitted:
            kept = (kept if isinstance(kept, dict) else {"items": kept}) | {"omitted": _notice(omitted)}
        return encode(kept).decode()

    return Answer(write(*shorten(msgspec.to_builtins(masked_answer(data)), write, max_tokens)))


def short_error(message: str) -> str:
    """Cut the middle out of an error that quotes a huge argument. Its cause and remedy are at the ends."""
    if estimate_tokens(message) <= ANSWER_TOKENS:
        return message
    return f"{message[:_ERROR_END_CHARACTERS]} … {message[-_ERROR_END_CHARACTERS:]}"


def text_of(document: Document, answer_format: Format) -> str:
    return to_json(document) if answer_format == "json" else to_markdown(document)


def _notice(omitted: Mapping[str, int]) -> str:
    return f"{left_out(omitted)} A larger `maxTokens` gives the rest."
