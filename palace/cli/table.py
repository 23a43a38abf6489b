"""The table of commands, and how a plain function becomes one.

A command takes a `Run` and typer's annotated parameters, and returns a document or nothing. It gets `--root`,
and `--json` if it returns a document. It imports its operation in its body, so that start-up stays short.
"""

import importlib
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from palace.cli.plain_values import accept_plain_values
from palace.cli.run import Run
from palace.version import __version__
from palace_outputs.document import Document

# The words that a user types, and the `module:function` in this package that they run.
COMMANDS = {
    "explore": "explore:explore",
    "scan": "index:scan",
    "check": "check:check",
    "status": "index:status",
    "init": "index:init",
    "map": "map:draw",
    "store": "notes:store",
    "recall": "notes:recall",
    "scope": "notes:scope",
    "notes list": "admin:list_notes",
    "notes link": "admin:link",
    "notes unlink": "admin:unlink",
    "notes review": "notes:review",
    "brief": "sessions:brief",
    "session list": "sessions:list_all",
    "session show": "sessions:show",
    "session start": "sessions:start",
    "session log": "sessions:log",
    "session end": "sessions:end",
    "handoff list": "handoffs:list_all",
    "handoff show": "handoffs:show",
    "handoff create": "handoffs:create",
    "handoff accept": "handoffs:accept",
    "handoff complete": "handoffs:complete",
    "postmortem list": "postmortem:list_",
    "postmortem show": "postmortem:show",
    "postmortem add": "postmortem:add",
    "postmortem resolve": "postmortem:resolve",
    "postmortem learn": "postmortem:learn",
    "postmortem stats": "postmortem:stats",
    "corridor list": "corridor:list_",
    "corridor promote": "corridor:promote",
    "corridor reinforce": "corridor:reinforce",
    "corridor link": "corridor:link",
    "corridor unlink": "corridor:unlink",
    "corridor links": "corridor:links",
    "corridor stats": "corridor:stats",
    "team list": "team:list_",
    "team token": "team:token",
    "team grant": "team:grant",
    "team revoke": "team:revoke",
    "team group": "team:group",
    "team log": "team:log",
    "export": "admin:export",
    "import": "admin:import_memory",
    "clean": "admin:clean",
    "ci signal": "ci:signal",
    "ci verify": "ci:verify",
    "ci collect": "ci:collect",
    "install": "setup:install",
    "uninstall": "setup:uninstall",
    "doctor": "setup:doctor",
    "serve": "serve:serve",
    "watch": "index:watch",
    "hook": "hook:hook",
}
GROUPS = {
    "notes": "Team notes, linked folders, and notes in doubt.",
    "session": "Spells of work by agents and people. Alone, it lists them.",
    "handoff": "Tasks left for the next agent. Alone, it lists them.",
    "postmortem": "Failures, and what they taught. Alone, it lists them.",
    "corridor": "Learnings across your projects. Alone, it lists them.",
    "team": "Who may use memory over HTTP. Alone, it lists them.",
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
    # Left are help, the version and mistakes, which need to know every command.
    return "palace", _overview(), [*words, "--help"] if not name or name in GROUPS else words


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
    module, _, attribute = COMMANDS[name].partition(":")
    function = getattr(importlib.import_module(f"palace.cli.commands.{module}"), attribute)

    def callback(root: str | None = None, as_json: bool = False, **arguments: object) -> Document | None:
        with Run(root, as_json) as run:
            document: Document | None = function(run, **arguments)
        if document is not None:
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
