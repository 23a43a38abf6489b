"""The commands that store, search and review notes."""

from typing import Annotated, Literal

import typer

from palace.cli.run import Run, refuse
from palace.cli.streams import stored_argument, text_argument
from palace.errors import PalaceError
from palace.operations.notes.recall import recall, review_queue
from palace.operations.notes.store import forget_note, move_note, review, store_note
from palace.operations.sessions.file_context import explain_scope
from palace_outputs.document import Document

Scope = Annotated[
    Literal["file", "room", "palace"] | None,
    typer.Option(help="What the note applies to. Default: the path's file or room, else the whole project."),
]
ScopePath = Annotated[str | None, typer.Option(metavar="PATH", help="The file or room.")]


def store(
    run: Run,
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="The note; - reads standard input.")],
    kind: Annotated[
        Literal["learning", "decision", "idea"] | None,
        typer.Option("--as", help="The kind of note. Default: inferred from the text."),
    ] = None,
    scope: Scope = None,
    path: ScopePath = None,
    symbol: Annotated[
        str | None, typer.Option(metavar="NAME", help="The function or class it is about.")
    ] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", help="A word that a reader would search by. May be repeated."),
    ] = None,
    confidence: Annotated[float | None, typer.Option(metavar="C", help="From 0 to 1. Default: 0.5.")] = None,
    rationale: Annotated[str | None, typer.Option(metavar="TEXT", help="The reason.")] = None,
    supersedes: Annotated[
        str | None, typer.Option(metavar="ID", help="A note that this one replaces.")
    ] = None,
    share: Annotated[bool, typer.Option("--share", help="Write a team note to .palace/notes/.")] = False,
) -> Document:
    """Store a learning, a decision or an idea."""
    return store_note(
        run.project,
        stored_argument(" ".join(text)),
        kind=kind,
        scope=scope,
        scope_path=path,
        symbol=symbol,
        confidence=confidence,
        rationale=rationale,
        tags=tag or (),
        supersedes=supersedes,
        share=share,
    )


def run_recall(
    run: Run,
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY", help="Wordings split by |, or a record's id. Omit to list the newest."
        ),
    ] = None,
    kind: Annotated[
        Literal["learning", "decision", "idea", "postmortem"] | None,
        typer.Option("--kind", "--as", help="Only this kind."),
    ] = None,
    scope: Scope = None,
    path: ScopePath = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many records to list.")] = 10,
    since: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Stored since a date, or an age such as 7d.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="WHEN", help="Stored up to a date, or an age.")] = None,
) -> Document:
    """Search stored learnings, decisions, ideas and postmortems."""
    words = text_argument(" ".join(query or []))
    return recall(
        run.project, words, kind=kind, scope=scope, scope_path=path, limit=limit, since=since, until=until
    )


def scope(
    run: Run, file: Annotated[str, typer.Argument(metavar="FILE", help="The file, which need not exist yet.")]
) -> Document:
    """Show a file's room, and the notes that it inherits from each level."""
    return explain_scope(run.project, file)


def run_review(
    run: Run,
    record_id: Annotated[
        str | None, typer.Argument(metavar="ID", help="The note to confirm or retire.")
    ] = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="The note is still true of the current code.")
    ] = False,
    retire: Annotated[bool, typer.Option("--retire", help="The note is obsolete.")] = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="The reason.")] = None,
) -> Document:
    """List the notes whose code has changed or gone, or confirm or retire one."""
    if record_id is None:
        refuse("without a note's id", {"--confirm": confirm, "--retire": retire, "--reason": reason})
        return review_queue(run.project)
    if confirm == retire:
        raise PalaceError("Give either --confirm or --retire.")
    return review(run.project, record_id, "confirm" if confirm else "retire", reason)


def move(
    run: Run,
    record_id: Annotated[str, typer.Argument(metavar="ID", help="The note.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="The file that it is now about.")],
    symbol: Annotated[str, typer.Option(metavar="NAME", help="A function or class in that file.")] = "",
) -> Document:
    """Move a note to other code, keeping its id, text and tags."""
    return move_note(run.project, record_id, file, symbol)


def forget(run: Run, record_id: Annotated[str, typer.Argument(metavar="ID", help="The note.")]) -> Document:
    """Erase a note and its earlier versions for good."""
    return forget_note(run.project, record_id)
