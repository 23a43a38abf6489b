"""From a tool's name and raw arguments to the text of its answer. Knows nothing of the transport."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import msgspec

from palace.errors import PalaceError
from palace.mcp.arguments import bind
from palace.mcp.call import Call, Format, ServerState
from palace.mcp.catalog import find_tool
from palace.mcp.current_session import heartbeat
from palace.mcp.registry import ANSWER_TOKENS, Tool
from palace.mcp.server.warnings import affordable, hide_server_paths, with_warnings
from palace_outputs.document import Document, Trimmable, to_json
from palace_outputs.render.budget import BudgetTooSmallError, fit
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens

_ROUNDING = 2


def call_tool(server: ServerState, name: str, given: Mapping[str, object]) -> str:
    tool = find_tool(name, server.listed)
    if tool.foreign:
        return _call_foreign(server, tool, given)
    server, values = _bound(server, tool, given)
    heartbeat(server, values.get("session_id"))
    call = Call(server, values.pop("format"), values.pop("max_tokens"))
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
        return msgspec.json.encode(tool.function(Call(server, "json", ANSWER_TOKENS), **values)).decode()
    except PalaceError as error:
        raise PalaceError(json.dumps({"success": False, "error": str(error)})) from error


def render(document: Document, answer_format: Format, max_tokens: int, warnings: Sequence[str] = ()) -> str:
    """Render a document, cutting it to the budget if it is `Trimmable`. Others are small or were built to
    fit.
    """

    def write(part: Document) -> str:
        text = to_json(part) if answer_format == "json" else to_markdown(part)
        return with_warnings(text, warnings, answer_format)

    try:
        return write(fit(document, write, max_tokens) if isinstance(document, Trimmable) else document)
    except BudgetTooSmallError as error:
        raise PalaceError(f"{error} Raise `maxTokens`.") from error


def _warned(
    document: Document, call: Call, warnings: Sequence[str], again: Callable[[Call], object] | None
) -> str:
    """A document that was built to fill the budget is built again, leaving room for the warnings."""
    text = render(document, call.format, call.max_tokens, warnings)
    if again and (tokens := estimate_tokens(text)) > call.max_tokens:
        alone = estimate_tokens(render(document, call.format, call.max_tokens))
        if alone <= call.max_tokens:
            smaller = again(replace(call, max_tokens=call.max_tokens - (tokens - alone) - _ROUNDING))
            assert isinstance(smaller, Document)
            return render(smaller, call.format, call.max_tokens, warnings)
    return text
