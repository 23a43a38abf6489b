"""The `tool` decorator, which registers a function as an MCP tool."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from msgspec import Meta

from palace.mcp.arguments import REQUIRED, Argument, arguments_of
from palace.mcp.call import Format

ANSWER_TOKENS = 2000
SELF_SIZED_TOKENS = 8000
"""The most that an answer may take when it sizes itself."""
MOST_TOKENS = 16_000
"""Without `maxTokens`, the limit on what is otherwise sent whole. Clients refuse much longer answers."""
Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Tool:
    name: str
    group: str
    function: Callable[..., object]
    description: str
    advertised: Sequence[Argument]
    accepted: Sequence[Argument]
    """The advertised arguments, and those that every tool takes."""
    listed: bool
    read_only: bool
    destructive: bool
    aliases: Sequence[str]
    advice: str
    foreign: bool

    def input_schema(self) -> dict[str, Any]:
        schema = {"type": "object", "properties": {each.name: each.schema() for each in self.advertised}}
        required = [each.name for each in self.advertised if each.default is REQUIRED]
        return {**schema, "required": required} if required else schema


REGISTERED: dict[str, Tool] = {}


def tool(
    group: str,
    *,
    listed: bool = False,
    read_only: bool = False,
    destructive: bool = False,
    aliases: Sequence[str] = (),
    advice: str = "",
    max_tokens: int | None = None,
    self_sized: bool = False,
    foreign: bool = False,
    camel_case: bool = False,
) -> Callable[[Function], Function]:
    """Register a function as the tool of its name, with its docstring as the description.

    listed: offered to clients without `--tools`.
    advice: its line in the server's instructions, while it is listed.
    max_tokens: its default budget. Setting it advertises `maxTokens`, which every tool accepts anyway.
    self_sized: it advertises `maxTokens` with no default, and sizes its own answer when given none.
    foreign: it speaks another server's protocol. Arguments keep their names unless `camel_case` is set,
        and what it returns is sent as JSON, within `MOST_TOKENS` by default.
    """

    def register(function: Function) -> Function:
        own = arguments_of(function, camel_case=camel_case or not foreign)
        default = MOST_TOKENS if foreign else ANSWER_TOKENS
        budget, answer_format = _shared_arguments(None if self_sized else max_tokens or default)
        entry = Tool(
            name=function.__name__,
            group=group,
            function=function,
            description=" ".join((inspect.getdoc(function) or "").split()),
            advertised=[*own, budget] if max_tokens or self_sized else own,
            accepted=[*own, budget] if foreign else [*own, budget, answer_format],
            listed=listed,
            read_only=read_only,
            destructive=destructive,
            aliases=aliases,
            advice=advice,
            foreign=foreign,
        )
        for name in (entry.name, *aliases):
            if REGISTERED.setdefault(name, entry) is not entry:
                raise TypeError(f"two tools are called {name}")
        return function

    return register


def _shared_arguments(max_tokens: int | None) -> tuple[Argument, Argument]:
    meaning = "Token limit." if max_tokens else "A ceiling; rarely needed."
    return (
        Argument("max_tokens", "maxTokens", Annotated[int, Meta(ge=1)], meaning, max_tokens),
        Argument("format", "format", Format, "The answer's format.", "markdown"),
    )
