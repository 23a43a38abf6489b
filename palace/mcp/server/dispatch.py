"""From a tool's name and raw arguments to the text of its answer. Knows nothing of the transport."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import msgspec

from palace.errors import PalaceError
from palace.mcp.arguments import bind
from palace.mcp.call import Call, Format, ServerState
from palace.mcp.catalog import find_tool
from palace.mcp.compat.answers import YamlAnswer
from palace.mcp.current_session import heartbeat
from palace.mcp.registry import ANSWER_TOKENS, SELF_SIZED_TOKENS, Tool
from palace.mcp.server.warnings import affordable, hide_server_paths, with_warnings
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Document, Trimmable, to_json
from palace_outputs.render.budget import BudgetTooSmallError, fit
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens

_ROUNDING = 2


class Answer(NamedTuple):
    text: str
    document: Document | None = None
    """What the text shows, after any cut to fit the budget. Other servers' protocols have none."""


def call_tool(server: ServerState, name: str, given: Mapping[str, object]) -> str:
    return answer_call(server, name, given).text


def answer_call(server: ServerState, name: str, given: Mapping[str, object]) -> Answer:
    tool = find_tool(name, server.listed)
    if tool.foreign:
        return Answer(_call_foreign(server, tool, given))
    server, values = _bound(server, tool, given)
    heartbeat(server, values.get("session_id"))
    budget = values.pop("max_tokens")
    call = Call(server, values.pop("format"), budget or SELF_SIZED_TOKENS, self_sized=budget is None)
    document = tool.function(call, **values)
    assert isinstance(document, Document), f"{name} must return a document"
    # Warnings name the checkout's files, so only a caller who may read the code gets them.
    told = [hide_server_paths(server.project, each) for each in server.project.workspace.warnings]
    if server.project.sees_code and (warnings := affordable(told, call.max_tokens)):
        # Where there is no room for both, the answer matters more.
        with suppress(PalaceError):
            again = (lambda smaller: tool.function(smaller, **values)) if tool.read_only else None
            return _warned(document, call, warnings, again)
    try:
        return render(document, call.format, call.max_tokens)
    except PalaceError as error:
        if tool.read_only:
            raise
        # A caller that was only told to raise its budget would write twice, and never learn the first id.
        made = getattr(document, "id", None) or getattr(document, "session_id", None)
        raise PalaceError(
            f"{name} was carried out{f' ({made})' if made else ''}, so don't repeat it. "
            f"Only its answer didn't fit in {call.max_tokens} tokens."
        ) from error


def _bound(
    server: ServerState, tool: Tool, given: Mapping[str, object]
) -> tuple[ServerState, dict[str, Any]]:
    """Bind a call's arguments, including `space`, which every tool accepts."""
    arguments = dict(given)
    if (space := arguments.pop("space", None)) is not None:
        server = server.in_space(space)
    if tool.group == "explore":
        server.project.require_code()
    return server, bind(tool.accepted, arguments)


def _call_foreign(server: ServerState, tool: Tool, given: Mapping[str, object]) -> str:
    """Call a tool of another server's protocol. Its clients expect JSON even when the call fails."""
    try:
        server, values = _bound(server, tool, given)
        heartbeat(server, None)
        answer = tool.function(Call(server, "json", ANSWER_TOKENS), **values)
        encode = msgspec.yaml.encode if isinstance(answer, YamlAnswer) else msgspec.json.encode
        return encode(masked_answer(answer)).decode()
    except PalaceError as error:
        raise PalaceError(json.dumps({"success": False, "error": str(error)})) from error


def render(
    document: Document, answer_format: Format, max_tokens: int, warnings: Sequence[str] = ()
) -> Answer:
    """Render a document, cutting it to the budget if it is `Trimmable`. Others are small or were built to
    fit.
    """

    document = masked_answer(document)

    def write(part: Document) -> str:
        return with_warnings(_text(part, answer_format), warnings, answer_format)

    try:
        shown = fit(document, write, max_tokens) if isinstance(document, Trimmable) else document
        return Answer(write(shown), shown)
    except BudgetTooSmallError as error:
        raise PalaceError(f"{error} Raise `maxTokens`.") from error


def _warned(
    document: Document, call: Call, warnings: Sequence[str], again: Callable[[Call], object] | None
) -> Answer:
    """A document that was built to fill the budget is built again, leaving room for the warnings."""
    warned = estimate_tokens(with_warnings(_text(document, call.format), warnings, call.format))
    alone = estimate_tokens(_text(document, call.format))
    if again and alone <= call.max_tokens < warned:
        budget = call.max_tokens - (warned - alone) - _ROUNDING
        smaller = again(replace(call, max_tokens=budget, self_sized=False))
        assert isinstance(smaller, Document)
        document = smaller
    return render(document, call.format, call.max_tokens, warnings)


def _text(document: Document, answer_format: Format) -> str:
    return to_json(document) if answer_format == "json" else to_markdown(document)
