"""Serves the registered tools through the SDK's low-level server, which leaves validation to us."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import anyio.to_thread
from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.shared.exceptions import MCPError

from palace.errors import PalaceError
from palace.mcp.call import PRINCIPAL, ServerState
from palace.mcp.catalog import find_tool
from palace.mcp.registry import Tool
from palace.mcp.sent_code import SentCode
from palace.mcp.server.dispatch import answer_call
from palace.mcp.server.limits import short_error
from palace.mcp.server.progress import ProgressReporter
from palace.mcp.server.prompts import PROMPTS, instructions, prompt_text
from palace.mcp.server.resources import RESOURCES, read_resource
from palace.mcp.server.warnings import hide_server_paths
from palace.memory.access import checked_space
from palace.project import Project
from palace.version import __version__
from palace.workspace.waiting import Patience, waiting

Context = ServerRequestContext[Any]
Result = TypeVar("Result")
SCAN_SECONDS = 20.0
"""How long a request waits for a scan that is far from done. Many clients give up after 30 or 60 s."""
_MARKDOWN = "text/markdown"
_NAME_CHARACTERS = 60
_log = logging.getLogger("palace")


def create_server(
    project: Project, listed: Sequence[Tool], spaces: Sequence[str], *, over_http: bool = False
) -> Server[Any]:
    handlers = _Handlers(project, listed, tuple(map(checked_space, spaces)), over_http)
    return Server(
        "palace",
        version=__version__,
        instructions=instructions(listed),
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
    )


def describe(tool: Tool, spaces: Sequence[str] = ()) -> types.Tool:
    schema = tool.input_schema()
    if len(spaces) > 1 and tool.group != "explore":
        schema["properties"]["space"] = {"type": "string", "enum": list(spaces), "default": spaces[0]}
    # Unless told otherwise, clients assume that a tool reaches outside, and that its writes are destructive.
    hints = (
        types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        if tool.read_only
        else types.ToolAnnotations(destructive_hint=tool.destructive, open_world_hint=False)
    )
    return types.Tool(name=tool.name, description=tool.description, input_schema=schema, annotations=hints)


class _Handlers:
    def __init__(
        self, project: Project, listed: Sequence[Tool], spaces: tuple[str, ...], over_http: bool
    ) -> None:
        self._listed, self._over_http = listed, over_http
        names, sent = frozenset(tool.name for tool in listed), None if over_http else SentCode()
        self._state = ServerState(project, names, spaces, sent).in_space(spaces[0])
        self._warned: set[str] = set()

    async def list_tools(self, _context: Context, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[describe(tool, self._state.spaces) for tool in self._listed])

    async def call_tool(self, context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            find_tool(params.name, self._state.listed)
        except PalaceError as error:
            raise MCPError(types.INVALID_PARAMS, short_error(str(error))) from error
        failed = True
        try:
            text, document = await self._work(
                context, lambda state: answer_call(state, params.name, params.arguments or {})
            )
            # A call that the client cancelled never gets here, so its code doesn't count as sent.
            if self._state.sent:
                self._state.sent.add(document)
            failed = False
        except (PalaceError, OSError) as error:
            text = str(error)
        except Exception as error:
            _log.exception("%s failed", params.name)
            cause = type(error).__name__ if self._over_http else short_error(repr(error))
            text = f"{params.name} met a bug in Palace: {cause}. The server's log has the details."
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    async def list_prompts(self, _context: Context, _params: object) -> types.ListPromptsResult:
        prompts = [
            types.Prompt(
                name=name,
                description=description,
                arguments=[types.PromptArgument(name=argument, description=about, required=False)],
            )
            for name, description, argument, about, _text in PROMPTS
        ]
        return types.ListPromptsResult(prompts=prompts)

    async def get_prompt(
        self, _context: Context, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        try:
            content = types.TextContent(type="text", text=prompt_text(params.name, params.arguments or {}))
        except PalaceError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    async def list_resources(self, _context: Context, _params: object) -> types.ListResourcesResult:
        # Clients ask for this as they connect, and naming files or rooms would take a scan.
        return types.ListResourcesResult(resources=[])

    async def list_resource_templates(
        self, _context: Context, _params: object
    ) -> types.ListResourceTemplatesResult:
        templates = [
            types.ResourceTemplate(
                name=name, uri_template=template, description=description, mime_type=_MARKDOWN
            )
            for name, template, description, _read in RESOURCES
        ]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def read_resource(
        self, context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            text = await self._work(context, lambda state: read_resource(state.project, params.uri))
        except (PalaceError, OSError) as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        content = types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=text)
        return types.ReadResourceResult(contents=[content])

    async def _work(self, context: Context, answer: Callable[[ServerState], Result]) -> Result:
        """Run a request in a thread, so that the event loop can still notice that the client has gone."""
        introduction = context.session.client_params
        client = introduction.client_info.name.strip()[:_NAME_CHARACTERS] if introduction else ""
        state = replace(self._state, client=client or "agent")
        if self._over_http:
            assert context.request is not None
            view = state.project.view._replace(principal=context.request.scope[PRINCIPAL])
            state = replace(state, project=state.project.seen_as(view))
        project = state.project
        reporter = ProgressReporter(context.session.report_progress)

        def tell(text: str) -> None:
            _log.warning("%s", text)
            reporter.tell(hide_server_paths(project, text))

        @waiting(Patience(tell=tell, scan_deadline=time.monotonic() + SCAN_SECONDS))
        def work() -> Result:
            with project.operation():
                project.report_progress(reporter)
                try:
                    return answer(state)
                except (PalaceError, OSError) as error:
                    raise PalaceError(hide_server_paths(project, str(error))) from error
                finally:
                    project.report_progress(None)
                    self._log_new_warnings()

        return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)

    def _log_new_warnings(self) -> None:
        for warning in self._state.project.workspace.warnings:
            if warning not in self._warned:
                self._warned.add(warning)
                _log.warning("warning: %s", warning)
