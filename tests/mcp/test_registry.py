"""Rules that every tool must keep, and what the decorator makes of a signature."""

import json
import re
from typing import Annotated, Literal

import msgspec
import pytest

from palace.errors import PalaceError
from palace.mcp import registry
from palace.mcp.arguments import Alias
from palace.mcp.catalog import all_tools, find_tool, listed_tools
from palace.mcp.registry import tool
from palace.mcp.server.app import describe
from palace.mcp.server.dispatch import call_tool
from palace.mcp.server.prompts import instructions
from palace_outputs.tokens import estimate_tokens


def assert_flat(schema):
    assert not {"$ref", "$defs", "anyOf", "oneOf", "allOf"} & set(schema)
    assert isinstance(schema["type"], str)
    if schema["type"] == "array":
        assert_flat(schema["items"])
    for each in schema.get("properties", {}).values():
        assert_flat(each)


@pytest.mark.parametrize("entry", all_tools(), ids=lambda entry: entry.name)
def test_every_tool_is_described_and_flat(entry):
    assert entry.description
    assert [argument.name for argument in entry.accepted if not argument.description] == []
    assert_flat(entry.input_schema())


def test_the_default_listing_is_small():
    listing = [describe(entry).model_dump(by_alias=True, exclude_none=True) for entry in listed_tools()]
    assert estimate_tokens(json.dumps(listing)) <= min(3500, 215 * len(listing))


def test_instructions_are_short_and_name_only_listed_tools():
    text = instructions(listed_tools())
    assert len(instructions(all_tools()).encode()) < 2000
    words = set(re.findall(r"\w+_\w+", text + " ".join(entry.description for entry in listed_tools())))
    assert not words & {entry.name for entry in all_tools() if not entry.listed}


class Message(msgspec.Struct):
    role: Literal["user", "agent"]
    text: str | None = None


@pytest.fixture
def echo(monkeypatch, tools):
    monkeypatch.setattr(registry, "REGISTERED", {})

    @tool("sample", foreign=True, aliases=["repeat"])
    def echo(
        call,
        file_path: Annotated[str, "A file.", Alias("target")],
        messages: Annotated[list[Message] | None, "Messages."] = None,
        order: Annotated[Literal["new", "old"], "An order."] = "new",
        limit: Annotated[int, "A limit.", msgspec.Meta(ge=1)] = 5,
    ):
        """Returns its arguments."""
        return [file_path, messages, order, limit]

    return lambda **given: json.loads(call_tool(tools.server, "repeat", given))


def test_spellings_defaults_and_nested_values(echo):
    assert echo(filePath="a", limit=None) == echo(target="a", limit="5") == ["a", None, "new", 5]
    assert echo(file_path="a", messages=[{"role": "user"}])[1] == [{"role": "user", "text": None}]
    schema = find_tool("echo", frozenset()).input_schema()
    assert schema["required"] == ["file_path"]
    assert_flat(schema)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"target": None}, "`file_path` is required"),
        ({"target": "a", "limt": 1}, "`limt`. Did you mean `limit`?"),
        ({"target": "a", "limit": 0}, ">= 1"),
        ({"target": "a", "order": "odd"}, "Use one of: new, old."),
        ({"target": "a", "filePath": "b"}, "given twice"),
    ],
)
def test_wrong_arguments_say_how_to_mend_them(echo, given, message):
    with pytest.raises(PalaceError, match=re.escape(message)):
        echo(**given)
