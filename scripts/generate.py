"""Writes schemas/, the plug-in's settings and the reference parts of docs/cli.md and docs/mcp.md.

Run it after changing a document, a command or a tool. What a page says above its marker is kept.
"""

import inspect
import json
from collections.abc import Iterator
from pathlib import Path

from palace.agents.hooks.clients import CLAUDE_CODE
from palace.agents.install.clients import named
from palace.agents.install.hook_entries import hooks_of
from palace.agents.install.servers import NAME, server_for
from palace.cli.table import COMMANDS, build
from palace.mcp.arguments import REQUIRED, Argument
from palace.mcp.catalog import all_tools
from palace.mcp.server.resources import RESOURCES
from palace.version import __version__
from palace_outputs.blocks import Block, Heading, Table, Text, name
from palace_outputs.render.markdown import blocks_to_markdown
from palace_outputs.schemas import schemas

ROOT = Path(__file__).resolve().parents[1]
MARKER = "<!-- The rest is written by scripts/generate.py. -->"
SHARED_FLAGS = ("root", "as_json")


def generated_files() -> dict[Path, str]:
    files = {ROOT / "schemas" / file: json.dumps(each, indent=2) + "\n" for file, each in schemas().items()}
    files |= {ROOT / file: json.dumps(each, indent=2) + "\n" for file, each in plugin_files().items()}
    for page, reference in (("cli.md", command_reference()), ("mcp.md", tool_reference())):
        path = ROOT / "docs" / page
        preface = path.read_text(encoding="utf-8").partition(MARKER)[0]
        body = "\n\n".join(blocks_to_markdown([block]) for block in reference)
        files[path] = f"{preface}{MARKER}\n\n{body}\n"
    return files


def plugin_files() -> dict[str, object]:
    """The Claude Code plug-in has the server and the hooks that `palace install claude-code` writes."""
    server = server_for(named([CLAUDE_CODE.name])[0], ROOT, "")
    about = {"name": NAME, "description": "A local code index and memory. It needs `palace` on PATH."}
    owner = {"name": "Palace"}
    return {
        ".claude-plugin/marketplace.json": {
            **about,
            "owner": owner,
            "plugins": [{**about, "source": "./plugin"}],
        },
        "plugin/.claude-plugin/plugin.json": {**about, "version": __version__, "author": owner},
        "plugin/.mcp.json": {server.key: {server.name: server.value}},
        "plugin/hooks/hooks.json": {"hooks": {hook.name: [hook.value] for hook in hooks_of(CLAUDE_CODE)}},
    }


def command_reference() -> Iterator[Block]:
    for words in COMMANDS:
        command = build(words)
        yield Heading(f"palace {words}", level=2)
        yield Text(inspect.cleandoc(command.help or ""))
        context = command.make_context(words, [], resilient_parsing=True)
        rows = [each.get_help_record(context) for each in command.params if each.name not in SHARED_FLAGS]
        if rows:
            yield Table(["Argument", "Meaning"], [[name(usage), meaning] for usage, meaning in rows])


def tool_reference() -> Iterator[Block]:
    for group in dict.fromkeys(tool.group for tool in all_tools()):
        yield Heading(f"Group: {group}", level=2)
        for tool in (tool for tool in all_tools() if tool.group == group):
            facts = [
                "Listed by default." if tool.listed else f"Listed with --tools {group}.",
                *["Read-only."] * tool.read_only,
                *["Destructive."] * tool.destructive,
                *(f"Also called {alias}." for alias in tool.aliases),
            ]
            yield Heading(tool.name, level=3)
            yield Text(" ".join([tool.description, *facts]))
            if tool.advertised:
                yield Table(["Argument", "Type", "Default", "Meaning"], [*map(argument_row, tool.advertised)])
    yield Heading("Resources", level=2)
    yield Table(["URI", "Holds"], [[each.template, each.description] for each in RESOURCES])


def argument_row(argument: Argument) -> list[str]:
    schema = argument.schema()
    return [
        " or ".join([argument.name, *argument.aliases]),
        ", ".join(map(str, schema.get("enum", [schema.get("type", "any")]))),
        "required" if argument.default is REQUIRED else str(schema.get("default", "")),
        argument.description,
    ]


def main() -> None:
    files = generated_files()
    for obsolete in set((ROOT / "schemas").glob("*.schema.json")) - set(files):
        obsolete.unlink()
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
