"""The `palace session` and `palace brief` commands, which show who is working on what."""

from typing import Annotated, cast, get_args

import typer

from palace.cli.run import MaxTokens, Run
from palace.errors import PalaceError
from palace.memory.sessions.activities import ActivityKind
from palace.operations.sessions import briefs
from palace.operations.sessions.activity import (
    end_session,
    list_sessions,
    log_activity,
    only_live_session,
    session_history,
)
from palace.operations.sessions.start import start_session
from palace_outputs.document import Document

PERSON = "human"
SessionId = Annotated[str, typer.Argument(metavar="ID", help="The session's id.")]
Limit = Annotated[int, typer.Option(min=1, metavar="N", help="The maximum number to list.")]
Outcome = Annotated[str, typer.Option(metavar="WORD", help="success, failure, or a word of your own.")]
Summary = Annotated[str, typer.Option(metavar="TEXT", help="What was done.")]


def brief(
    run: Run,
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Only this file.")] = None,
    max_tokens: MaxTokens = None,
) -> Document:
    """Show active agents, open handoffs, often-edited files and notes."""
    run.max_tokens = max_tokens
    return briefs.brief(run.project, file)


def list_all(
    run: Run,
    active: Annotated[
        bool, typer.Option("--active", help="List only the sessions that are still active.")
    ] = False,
    limit: Limit = 20,
) -> Document:
    """List sessions, the most recently active first."""
    return list_sessions(run.project, active, limit)


def show(run: Run, session_id: SessionId, limit: Limit = 50) -> Document:
    """Show a session and what it did."""
    return session_history(run.project, session_id, limit)


def start(
    run: Run,
    goal: Annotated[str, typer.Argument(metavar="[GOAL]", help="The task.")] = "",
    agent: Annotated[str, typer.Option(metavar="TYPE", help="Who is working.")] = PERSON,
    resume: Annotated[str | None, typer.Option(metavar="ID", help="A handoff to accept.")] = None,
) -> Document:
    """Start a session, and show its id and an overview of current work."""
    return start_session(run.project, agent, goal, resume=resume)


def log(
    run: Run,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[ID] KIND TARGET",
            help="The session (default: the only active one); file_read, file_edit, search or command; "
            "and the file, query or command.",
        ),
    ],
    outcome: Outcome = "",
    details: Annotated[str, typer.Option(metavar="TEXT", help="What happened.")] = "",
) -> Document:
    """Log an action. Other sessions are warned of edits."""
    kinds = get_args(ActivityKind)
    if len(words) not in (2, 3) or words[-2] not in kinds:
        raise PalaceError(
            f"Give [ID] KIND TARGET, where KIND is one of {', '.join(kinds)}. Quote a target that has spaces."
        )
    session_id = words[0] if len(words) == 3 else only_live_session(run.project)
    return log_activity(run.project, session_id, cast(ActivityKind, words[-2]), words[-1], outcome, details)


def end(
    run: Run,
    session_id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="The session. Default: the only active one.")
    ] = None,
    outcome: Outcome = "",
    summary: Summary = "",
    handoff: Annotated[str, typer.Option(metavar="TEXT", help="What is left, for the next agent.")] = "",
) -> Document:
    """End a session, handing off any unfinished work."""
    if session_id is None:
        session_id = only_live_session(run.project)
    return end_session(run.project, session_id, outcome, summary, handoff)
