"""From a tool's name and raw arguments to the text of its answer. Knows nothing of the transport."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from palace.errors import PalaceError
from palace.mcp.arguments import bind, is_given
from palace.mcp.arrival import arrive, mark_told
from palace.mcp.call import Call, ServerState
from palace.mcp.catalog import find_tool
from palace.mcp.current_session import heartbeat
from palace.mcp.registry import MOST_TOKENS, SELF_SIZED_TOKENS, Tool
from palace.mcp.server.limits import Answer, is_listing, render, render_data, short_error, text_of
from palace.mcp.server.warnings import SHARE, affordable, hide_server_paths, with_warnings
from palace_outputs.document import Document
from palace_outputs.render.budget import BudgetTooSmallError
from palace_outputs.tokens import estimate_tokens

_ROUNDING = 2


def call_tool(server: ServerState, name: str, given: Mapping[str, object]) -> str:
    return answer_call(server, name, given).text


def answer_call(server: ServerState, name: str, given: Mapping[str, object]) -> Answer:
    tool = find_tool(name, server.listed)
    try:
        return _call_foreign(server, tool, given) if tool.foreign else _call_own(server, tool, given)
    except PalaceError as error:
        message = short_error(str(error))
        # Clients of other servers' protocols expect JSON even when the call fails.
        error.args = (json.dumps({"success": False, "error": message}) if tool.foreign else message,)
        raise


def _call_own(server: ServerState, tool: Tool, given: Mapping[str, object]) -> Answer:
    server, values = _bound(server, tool, given)
    heartbeat(server, values.get("session_id"))
    handoff_line = arrive(server, tool, values.get("session_id"))
    budget = values.pop("max_tokens")
    call = Call(server, values.pop("format"), budget or SELF_SIZED_TOKENS, self_sized=budget is None)
    document = tool.function(call, **values)
    assert isinstance(document, Document), f"{tool.name} must return a document"
    is_unlimited = not is_listing(document) and not is_given("maxTokens", given)
    limit = MOST_TOKENS if is_unlimited else call.max_tokens
    # Warnings name the checkout's files, so only a caller who may read the code gets them.
    told = [hide_server_paths(server.project, each) for each in server.project.workspace.warnings]
    # A line that was cut would lose the handoff's id, so it waits for an answer that has room.
    news = [handoff_line] if handoff_line and estimate_tokens(handoff_line) <= call.max_tokens * SHARE else []
    if warnings := [*news, *affordable(told if server.project.sees_code else [], call.max_tokens)]:
        # Where there is no room for both, the answer matters more.
        with suppress(PalaceError, BudgetTooSmallError):
            again = (lambda smaller: tool.function(smaller, **values)) if tool.read_only else None
            answer = render(_leaving_room(document, call, warnings, again), call.format, limit, warnings)
            if news:
                mark_told(server)
            return answer
    try:
        return render(document, call.format, limit)
    except BudgetTooSmallError as error:
        made = getattr(document, "id", None) or getattr(document, "session_id", None)
        raise _no_room(tool, error, limit, made) from error


def _call_foreign(server: ServerState, tool: Tool, given: Mapping[str, object]) -> Answer:
    """Call a tool of another server's protocol."""
    server, values = _bound(server, tool, given)
    heartbeat(server, None)
    call = Call(server, "json", values.pop("max_tokens"))
    try:
        return render_data(tool.function(call, **values), call.max_tokens)
    except BudgetTooSmallError as error:
        raise _no_room(tool, error, call.max_tokens) from error


def _no_room(tool: Tool, error: BudgetTooSmallError, limit: int, made: str | None = None) -> PalaceError:
    if tool.read_only:
        return PalaceError(f"{error} Raise `maxTokens`.")
    # A caller that was only told to raise its budget would write twice, and never learn the first id.
    return PalaceError(
        f"{tool.name} was carried out{f' ({made})' if made else ''}, so don't repeat it. "
        f"Only its answer didn't fit in {limit} tokens."
    )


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


def _leaving_room(
    document: Document, call: Call, warnings: Sequence[str], again: Callable[[Call], object] | None
) -> Document:
    """A document that was built to fill the budget is built again, leaving room for the warnings."""
    warned = estimate_tokens(with_warnings(text_of(document, call.format), warnings, call.format))
    alone = estimate_tokens(text_of(document, call.format))
    if again and alone <= call.max_tokens < warned:
        budget = call.max_tokens - (warned - alone) - _ROUNDING
        smaller = again(replace(call, max_tokens=budget, self_sized=False))
        assert isinstance(smaller, Document)
        return smaller
    return document
