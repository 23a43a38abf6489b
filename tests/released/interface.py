"""Reads Palace's public interface from the outside, and compares it with the snapshot of what was released.

Run this file to add the present interface to the snapshot. It never removes anything:

    python3 run.py python tests/released/interface.py
"""

import inspect
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from typing import Any

import palace

SNAPSHOT = Path(__file__).with_name("interface.txt")
SCHEMAS = Path(__file__).parents[2] / "schemas"
PALACE = [sys.executable, "-P", "-m", "palace"]
HEADER = """\
# What Palace has released. Each line names one thing, and after the colon what callers may rely on.
# `=word` is an allowed value, `[]` the items of a list, `{}` the values of a map, and `#1` a position.
# To add to it: python3 run.py python tests/released/interface.py
"""
# The server answers to these names without listing them.
TOOL_ALIASES = {"start_session": "session_start", "end_session": "session_end"}

Interface = dict[str, set[str]]
"""The traits of each thing, by its name. A name is that of its owner, a space, and one more word."""
Entries = Iterator[tuple[str, set[str]]]


def present_interface() -> Interface:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(4) as pool:
        program = _Program(Path(folder))
        return dict(
            [*_commands(program, pool, ""), *_hooks(program), *_mcp(program, pool), *_schemas(), *_python()]
        )


def breaking_changes(released: Interface, present: Interface) -> list[str]:
    """What would break a caller that was written for the released interface."""
    changes = []
    for name, traits in released.items():
        if name not in present:
            changes.append(f"{name} is gone")
        elif lost := traits - present[name]:
            changes.append(f"{name} is no longer `{_words(lost)}`, but `{_words(present[name])}`")
        elif _is_input(name) and _has_choices(present[name]) and not _has_choices(traits):
            changes.append(f"{name} now takes only some values")
    for name, traits in present.items():
        is_new_part = name not in released and name.rpartition(" ")[0] in released
        if is_new_part and _is_input(name) and "needed" in traits:
            changes.append(f"{name} is new and required")
    return changes


def merged(released: Interface, present: Interface) -> Interface:
    """Both together. A released thing gains traits only if it has lost none, and `needed` is not kept."""
    result = {name: traits - {"needed"} for name, traits in present.items()}
    for name, traits in released.items():
        if name not in result or not traits <= result[name]:
            result[name] = traits
    return result


def read_snapshot() -> Interface:
    lines = (line for line in SNAPSHOT.read_text("utf-8").splitlines() if line and not line.startswith("#"))
    return {name: set(traits.split()) for name, _, traits in (line.partition(": ") for line in lines)}


def write_snapshot(interface: Interface) -> None:
    lines = (f"{name}: {_words(traits)}" if traits else name for name, traits in sorted(interface.items()))
    SNAPSHOT.write_text(HEADER + "\n".join(lines) + "\n", "utf-8", newline="\n")


def _words(traits: set[str]) -> str:
    return " ".join(sorted(traits, key=lambda trait: (trait.startswith("="), trait)))


def _is_input(name: str) -> bool:
    return not name.startswith("schema ")


def _has_choices(traits: set[str]) -> bool:
    return any(trait.startswith("=") for trait in traits)


def _need(required: bool) -> str:
    """For an input. The snapshot keeps only `optional`, because a required input may become optional."""
    return "needed" if required else "optional"


class _Program:
    """The `palace` command, in an empty folder and with none of the developer's settings."""

    def __init__(self, folder: Path) -> None:
        (folder / "project").mkdir()
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PALACE_")}
        own = {"PALACE_HOME": str(folder / "home"), "PALACE_MODEL": "off", "COLUMNS": "110"}
        self._options = {"cwd": folder / "project", "env": inherited | own, "encoding": "utf-8"}

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [*PALACE, *arguments]
        return subprocess.run(command, input="{}", capture_output=True, timeout=120, **self._options)

    def choices(self, *arguments: str) -> list[str]:
        """The values that the program offers after the last colon, when it refuses a wrong one."""
        return re.findall(r"[\w-]+", self.run(*arguments).stderr.rpartition(":")[2])

    def ask_server(self, toolset: str, *requests: tuple[str, dict[str, Any]]) -> list[Any]:
        command = [*PALACE, "serve", *(["--tools", toolset] if toolset else [])]
        client = {"name": "test", "version": "1"}
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        results = []
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, **self._options) as server:

            def send(**message: object) -> None:
                print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

            for number, (method, params) in enumerate([("initialize", greeting), *requests]):
                send(id=number, method=method, params=params)
                reply = next(each for each in map(json.loads, server.stdout) if each.get("id") == number)
                results.append(reply["result"])
                if method == "initialize":
                    send(method="notifications/initialized")
        return results[1:]


def _commands(program: _Program, pool: ThreadPoolExecutor, words: str, text: str | None = None) -> Entries:
    text = text or program.run("--help").stdout
    name = f"palace {words}".strip()
    yield name, set()
    for position, (_, about) in enumerate(_help_rows(text, "Arguments"), 1):
        kind = re.search(r"<(\S+)>", about)[1]
        yield f"{name} #{position}", {*_value_traits(kind), _need("required]" in about)}
    for heading, about in _help_rows(text, "Options"):
        flags, value = re.fullmatch(r"((?:-[\w-]+(?:, | / )?)+) ?(.*)", heading).groups()
        kind = {"": "switch", "N": "number"}.get(value, value.strip("<>") if "|" in value else "value")
        for flag in set(re.findall(r"-[\w-]+", flags)) - ({"-h", "--help"} if words else set()):
            yield f"{name} {flag}", {*_value_traits(kind), _need("required]" in about)}
    children = [f"{words} {child}".strip() for child, _ in _help_rows(text, "Commands")]
    helps = pool.map(lambda child: program.run(*child.split(), "--help"), children)
    for child, done in zip(children, helps, strict=True):
        assert done.returncode == 0 and done.stdout, done.stderr
        yield from _commands(program, pool, child, done.stdout)


def _help_rows(text: str, section: str) -> list[tuple[str, str]]:
    """The left column and the whole text of each row in one section of a command's help."""
    body = text.partition(f"\n{section}:\n")[2].partition("\n\n")[0]
    rows = re.split(r"(?m)^  (?=\S)", body)[1:]
    return [(re.split(r"  |\n", row)[0], " ".join(row.split())) for row in rows]


def _value_traits(kind: str) -> set[str]:
    return {"value", *(f"={choice}" for choice in kind.split("|"))} if "|" in kind else {kind}


def _hooks(program: _Program) -> Entries:
    for event in program.choices("hook", "no-such-event"):
        yield f"hook {event}", set()


def _mcp(program: _Program, pool: ThreadPoolExecutor) -> Entries:
    toolsets = ["", *program.choices("serve", "--tools", "no-such-toolset")]
    listings = pool.map(lambda toolset: program.ask_server(toolset, ("tools/list", {}))[0]["tools"], toolsets)
    tools = {
        toolset: {tool["name"]: tool for tool in listing}
        for toolset, listing in zip(toolsets, listings, strict=True)
    }
    for toolset in toolsets[1:]:
        yield f"toolset {toolset}", set()
    for name, tool in tools["all"].items():
        within = {f"toolset:{each}" for each in toolsets if each != "all" and name in tools[each]}
        yield f"tool {name}", {"default"} if name in tools[""] else within
        yield from _fields(f"tool {name}", tool["inputSchema"], tool["inputSchema"])
    yield from _prompts_and_resources(program)
    yield from _tool_aliases(program)


def _prompts_and_resources(program: _Program) -> Entries:
    prompts, resources, templates = program.ask_server(
        "", ("prompts/list", {}), ("resources/list", {}), ("resources/templates/list", {})
    )
    for prompt in prompts["prompts"]:
        yield f"prompt {prompt['name']}", set()
        for argument in prompt.get("arguments", []):
            yield f"prompt {prompt['name']} {argument['name']}", {_need(argument.get("required", False))}
    for each in (*resources["resources"], *templates["resourceTemplates"]):
        yield f"resource {each['name']}", {each.get("uri") or each["uriTemplate"], each["mimeType"]}


def _tool_aliases(program: _Program) -> Entries:
    """An alias exists if it refuses a wrong argument in the same words as its tool."""
    names = [*TOOL_ALIASES, *TOOL_ALIASES.values()]
    calls = [("tools/call", {"name": name, "arguments": {"noSuchArgument": 1}}) for name in names]
    refusals = dict(zip(names, program.ask_server("", *calls), strict=True))
    for alias, name in TOOL_ALIASES.items():
        if refusals[alias] == refusals[name]:
            yield f"tool {alias}", {f"alias:{name}"}


def _schemas() -> Entries:
    for file in SCHEMAS.glob("*.schema.json"):
        name, schema = f"schema {file.name.partition('.')[0]}", json.loads(file.read_text("utf-8"))
        yield name, set()
        yield from _fields(name, schema, schema)


def _fields(owner: str, schema: dict[str, Any], root: dict[str, Any], within: tuple = ()) -> Entries:
    """Every field by its path from the top, so that the names in `$defs` are free to change."""
    for form in _forms(schema, root):
        if any(form is outer for outer in within):
            continue
        for key, field in form.get("properties", {}).items():
            required = key in form.get("required", ())
            need = _need(required) if _is_input(owner) else "required" if required else "optional"
            yield f"{owner} {key}", {_type(field, root), need, *_choices(field, root)}
            yield from _fields(f"{owner} {key}", field, root, (*within, form))
        for part in _contents(form).values():
            yield from _fields(owner, part, root, (*within, form))


def _forms(schema: dict[str, Any], root: dict[str, Any]) -> list[dict[str, Any]]:
    """The alternatives of a schema, with references followed."""
    if "$ref" in schema:
        return _forms(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "anyOf" in schema:
        return [form for member in schema["anyOf"] for form in _forms(member, root)]
    return [schema]


def _contents(form: dict[str, Any]) -> dict[str, dict[str, Any]]:
    parts = {"[]": form.get("items"), "{}": form.get("additionalProperties")}
    return {mark: part for mark, part in parts.items() if isinstance(part, dict)}


def _type(schema: dict[str, Any], root: dict[str, Any]) -> str:
    names = set()
    for form in _forms(schema, root):
        contents = [f"{mark[0]}{_type(part, root)}{mark[1]}" for mark, part in _contents(form).items()]
        kind = form.get("type", "enum" if "enum" in form else "any")
        names.update(contents or ([kind] if isinstance(kind, str) else kind))
    return "|".join(sorted(names))


def _choices(schema: dict[str, Any], root: dict[str, Any]) -> Iterator[str]:
    for form in _forms(schema, root):
        yield from (f"={choice}".replace(" ", "_") for choice in form.get("enum", ()))
        for part in _contents(form).values():
            yield from _choices(part, root)


def _python() -> Entries:
    for name in palace.__all__:
        exported = getattr(palace, name)
        if not inspect.isclass(exported):
            yield f"python {name}", {type(exported).__name__}
        elif issubclass(exported, Exception):
            yield f"python {name}", {"exception"}
        else:
            yield f"python {name}", {"class"}
            for method, function in inspect.getmembers(exported, inspect.isfunction):
                if not method.startswith("_") or method in ("__init__", "__enter__", "__exit__"):
                    yield from _method(f"python {name} {method}", inspect.signature(function))


def _method(name: str, signature: inspect.Signature) -> Entries:
    yield name, {f"returns:{_annotation(signature.return_annotation)}"}
    for position, each in enumerate(list(signature.parameters.values())[1:], 1):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            continue
        traits = {*_annotation(each.annotation).split("|"), _need(each.default is each.empty)}
        yield f"{name} {each.name}", traits if each.kind is each.KEYWORD_ONLY else traits | {f"#{position}"}


def _annotation(annotation: object) -> str:
    """Without spaces, and without the modules that differ between versions of Python."""
    return re.sub(r"(\w+\.)+|[ ']", "", inspect.formatannotation(annotation))


if __name__ == "__main__":
    before, now = read_snapshot() if SNAPSHOT.exists() else {}, present_interface()
    if changes := breaking_changes(before, now):
        sys.exit("\n".join(["Nothing was added, because the released interface is broken:", *changes]))
    write_snapshot(merged(before, now))
