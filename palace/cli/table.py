"""The table of commands, and how a plain function becomes one.

A command takes a `Run` and typer's annotated parameters, and returns a document or nothing. It gets `--root`,
and `--json` if it returns a document.

The tables name functions as text, and only the module of the command that was typed is imported. A command
therefore pays only for what its own module imports, and a slow import belongs in a module of its own.
"""

import importlib
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from palace.cli.plain_values import accept_plain_values
from palace.cli.run import Run
from palace.version import __version__
from palace.workspace.secrets.answers import masked_answer
from palace_outputs.document import Document

# The words that a user types, and the `module:function` under `palace.cli.commands` that they run.
COMMANDS = {
    "explore": "code.explore:run_explore",
    "overview": "code.overview:run_overview",
    "symbols": "code.symbols:run_symbols",
    "scan": "admin.scan:run_scan",
    "check": "code.check:run_check",
    "status": "admin.status:run_status",
    "init": "admin.status:run_init",
    "map": "code.map:draw",
    "store": "memory.notes:store",
    "recall": "memory.notes:run_recall",
    "scope": "memory.notes:scope",
    "notes list": "memory.folders:run_list_notes",
    "notes restore": "memory.folders:restore",
    "notes link": "memory.folders:link",
    "notes unlink": "memory.folders:unlink",
    "notes review": "memory.notes:run_review",
    "notes move": "memory.notes:move",
    "notes forget": "memory.notes:forget",
    "brief": "memory.sessions:brief",
    "session list": "memory.sessions:list_all",
    "session show": "memory.sessions:show",
    "session start": "memory.sessions:start",
    "session log": "memory.sessions:log",
    "session end": "memory.sessions:end",
    "handoff list": "memory.handoffs:list_all",
    "handoff show": "memory.handoffs:show",
    "handoff create": "memory.handoffs:create",
    "handoff accept": "memory.handoffs:accept",
    "handoff complete": "memory.handoffs:complete",
    "postmortem list": "memory.postmortems:list_all",
    "postmortem show": "memory.postmortems:show",
    "postmortem add": "memory.postmortems:add",
    "postmortem resolve": "memory.postmortems:resolve",
    "postmortem learn": "memory.postmortems:learn",
    "postmortem stats": "memory.postmortems:stats",
    "corridor list": "memory.personal:list_all",
    "corridor promote": "memory.personal:run_promote",
    "corridor reinforce": "memory.personal:reinforce",
    "corridor link": "memory.personal:link",
    "corridor unlink": "memory.personal:unlink",
    "corridor links": "memory.personal:links",
    "corridor stats": "memory.personal:stats",
    "team list": "admin.team:list_all",
    "team token": "admin.team:token",
    "team grant": "admin.team:run_grant",
    "team revoke": "admin.team:run_revoke",
    "team group": "admin.team:group",
    "team log": "admin.team:log",
    "export": "admin.transfer:export",
    "import": "admin.transfer:import_memory",
    "clean": "admin.transfer:run_clean",
    "ci signal": "code.ci:signal",
    "ci verify": "code.ci:verify",
    "ci collect": "code.ci:collect",
    "install": "admin.setup:install",
    "uninstall": "admin.setup:uninstall",
    "doctor": "admin.setup:doctor",
    "serve": "admin.serve:serve",
    "watch": "admin.scan:run_watch",
    "hook": "admin.serve:hook",
}
# The modes of a command that need much more code than the rest of that command does.
MODES = {
    "--max-tokens": "palace.cli.budget:within_budget",
    "explore --full": "palace.cli.commands.code.pack:write_pack",
    "explore --rooms": "palace.operations.code.rooms:list_rooms",
    "explore --rooms --room": "palace.operations.code.rooms:room_contents",
    "explore --routes": "palace.operations.code.routes:list_routes",
    "explore --uses": "palace.operations.code.uses:list_uses",
    "explore --exact": "palace.operations.code.exact:find_text",
    "explore --map": "palace.operations.code.graph:call_map",
    "explore --history": "palace.operations.code.history:history_of",
    "explore --impact": "palace.operations.code.graph:impact",
    "check --pack": "palace.cli.commands.code.pack:check_saved_pack",
    "serve": "palace.mcp.server.stdio:serve_stdio",
    "serve --http": "palace.mcp.server.http:serve_http",
}
GROUPS = {
    "notes": "Manage team notes and linked folders, and review outdated notes.",
    "session": "Track the work of agents and people. Lists them by default.",
    "handoff": "Tasks left for the next agent. Lists them by default.",
    "postmortem": "Records of failures and their lessons. Lists them by default.",
    "corridor": "Learnings shared by all your projects. Lists them by default.",
    "team": "The users who may reach memory over HTTP. Lists them by default.",
    "ci": "Steps for continuous integration, each about a range of commits.",
}

Root = Annotated[
    str | None,
    typer.Option("--root", metavar="PATH", help="The project's folder. Default: the enclosing repository."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]
# Typer keeps the class of its commands private.
Command = Any


def select(arguments: list[str]) -> tuple[str, Command, list[str]]:
    """The title of the command that was asked for, the command, and its arguments. No other is built."""
    words: list[str] = []
    shared: list[str] = []
    rest = list(arguments)
    while rest and " ".join(words) not in COMMANDS:
        if rest[0] == "--root":
            shared += rest[:2]
            del rest[:2]
        elif rest[0] == "--json" or rest[0].startswith("--root="):
            shared.append(rest.pop(0))
        else:
            words.append(rest.pop(0))
    # A group that can list does so when no subcommand follows it.
    bare = len(words) == 1 or (
        len(words) > 1 and words[1].startswith("-") and words[1] not in ("-h", "--help")
    )
    if bare and f"{words[0]} list" in COMMANDS:
        return select([*shared, words[0], "list", *words[1:]])
    if (name := " ".join(words)) in COMMANDS:
        return f"palace {name}", build(name), shared + rest
    _print_version(words == ["--version"])
    # What remains is a request for help or a mistake, and both need every command loaded.
    return "palace", _overview(), [*words, "--help"] if not name or name in GROUPS else words


def load_mode(name: str) -> Callable[..., Document]:
    """Import and return the function that runs one of the `MODES`."""
    function: Callable[..., Document] = _load(MODES[name])
    return function


def _load(target: str) -> Any:
    module, _, function = target.partition(":")
    return getattr(importlib.import_module(module), function)


def build(name: str) -> Command:
    app = _new_app()
    app.command()(_callback(name))
    command = typer.main.get_command(app)
    accept_plain_values(command)
    return command


def _overview() -> Command:
    app = _new_app()
    app.callback()(_palace)
    groups = {"": app}
    for group, summary in GROUPS.items():
        groups[group] = _new_app()
        app.add_typer(groups[group], name=group, help=summary)
    for name in COMMANDS:
        group, _, word = name.rpartition(" ")
        groups[group].command(word)(_callback(name))
    overview = typer.main.get_command(app)
    accept_plain_values(overview)
    return overview


def _new_app() -> typer.Typer:
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
    return typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"palace {__version__}", flush=True)
        raise typer.Exit


def _palace(
    root: Root = None,
    as_json: Json = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """A code index and memory for AI coding agents.

    Start with: palace explore "what you want to change" --full
    """


def _callback(name: str) -> Callable[..., Document | None]:
    """The command's function as typer should see it: without `run`, and with the shared flags."""
    function = _load(f"palace.cli.commands.{COMMANDS[name]}")

    def callback(root: str | None = None, as_json: bool = False, **arguments: object) -> Document | None:
        with Run(root, as_json) as run:
            document: Document | None = masked_answer(function(run, **arguments))
        if document is not None and run.max_tokens:
            run.show(load_mode("--max-tokens")(document, run.max_tokens, as_json=run.as_json))
        elif document is not None:
            run.show(document)
        return document

    signature = inspect.signature(function)
    _run, *parameters = signature.parameters.values()
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters.append(inspect.Parameter("root", keyword, default=None, annotation=Root))
    if signature.return_annotation is not None:
        parameters.append(inspect.Parameter("as_json", keyword, default=False, annotation=Json))
    callback.__doc__ = function.__doc__
    callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(callback)["__signature__"] = inspect.Signature(parameters)
    return callback
