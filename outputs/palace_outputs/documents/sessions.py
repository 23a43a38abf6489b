"""Documents about who is working on what, and the transcripts of their conversations."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from palace_outputs.blocks import Block, Fields, Heading, Item, Text, bad, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.phrases import aside, counted, names

_FILES_NAMED = 8


class HasItem(Protocol):
    def item(self) -> Item: ...


def section(title: str, entries: Sequence[HasItem]) -> Iterator[Block]:
    if entries:
        yield Heading(title, level=2)
        yield from (entry.item() for entry in entries)


def minute(time: str) -> str:
    return f"{time[:16]}Z"


def _worktree(worktree: str, branch: str, folder: str) -> str:
    """Several worktrees can have one name, so one without a branch is known by its folder."""
    return f"{worktree}, branch {branch}" if branch and branch != worktree else branch or folder or worktree


class Conflict(Part, kw_only=True):
    """A change to a file that another worktree has made, or that another active session has logged."""

    path: str
    session_id: str
    """Empty, like `agentType` and `goal`, if no active session logged the change."""
    agent_type: str
    goal: str
    worktree: str
    edited_at: str
    """The time of the logged edit, or else of the file in the other worktree. Empty if it was deleted."""
    branch: str = ""
    """The other worktree's branch. It is empty if that worktree is detached."""
    symbols: list[str]
    """The symbols that the other worktree changed, those that overlap first."""
    overlaps: bool | None = None
    """Whether the change is in the same symbol as yours, or in the same or adjoining lines. It is null if
    there is nothing to compare.
    """
    change: str = ""
    """`modified`, `added`, `deleted` or `renamed`. It is empty for an edit that was only logged."""
    folder: str = ""
    """The other worktree's absolute path, if it holds a change."""
    other_path: str = ""
    """The file's path in the other worktree, if either side has renamed it."""

    def item(self) -> Item:
        place = _worktree(self.worktree, self.branch, self.folder)
        if not self.change:
            return Item(
                bad(f"{self.agent_type} edited "),
                name(self.path),
                f" at {minute(self.edited_at)}",
                self.goal and f", for: {self.goal}",
                aside(f"session {self.session_id}", place and f"worktree {place}"),
            )
        renaming = (" to " if self.change == "renamed" else " as ", name(self.other_path))
        return Item(
            bad("Overlaps: ") if self.overlaps else "No overlap: " if self.overlaps is False else "",
            f"{self.agent_type or 'another worktree'} {self.change} ",
            name(self.path),
            *(renaming if self.other_path else ()),
            ", in " if self.symbols else "",
            *names(self.symbols, _FILES_NAMED),
            self.goal and f", for: {self.goal}",
            aside(place, self.session_id and f"session {self.session_id}"),
        )


class WorktreeChanges(Part, kw_only=True):
    """The files that another worktree has changed since it parted from this one, committed or not."""

    worktree: str
    branch: str
    folder: str
    files: list[str]
    """The first 50. Files that are listed as conflicts are left out."""
    file_count: int

    def item(self) -> Item:
        more = self.file_count - _FILES_NAMED
        return Item(
            f"{_worktree(self.worktree, self.branch, self.folder)}: ",
            *names(self.files[:_FILES_NAMED]),
            dim(f" and {more:,} more" if more > 0 else ""),
        )


class Conflicts(Trimmable, kw_only=True):
    """The other worktrees and active sessions that have changed a file."""

    path: str
    exists: bool
    """Whether the file exists in this worktree."""
    conflicts: list[Conflict]

    def view(self) -> Iterator[Block]:
        yield from (conflict.item() for conflict in self.conflicts)
        if not self.conflicts and not self.omitted.get("conflicts"):
            yield Text("No other live session or worktree has a pending edit of ", name(self.path), ".")
        if not self.exists:
            yield Text(dim("This worktree has no such file. Unless it is new, check the path."))


class Session(Part, kw_only=True):
    """One period of work by an agent or a person."""

    session_id: str
    agent_type: str
    agent_id: str
    goal: str
    status: str
    """`active`, `ended`, or `expired` if it was idle for too long without being ended."""
    worktree: str
    """The folder name of the checkout in which the session works."""
    started_at: str
    last_active_at: str
    outcome: str
    summary: str
    files: list[str]
    """The files that the session edited, the most edited first."""

    def item(self) -> Item:
        return Item(
            self.agent_type,
            self.goal and f": {self.goal}",
            self.summary and f" — {self.summary}",
            " — edited " if self.files else "",
            *names(self.files, _FILES_NAMED),
            aside(
                self.session_id, self.agent_id, f"{self.status} {minute(self.last_active_at)}", self.outcome
            ),
        )


class Sessions(Trimmable, kw_only=True):
    """A list of sessions, the most recently active first."""

    sessions: list[Session]

    def view(self) -> Iterator[Block]:
        yield from (session.item() for session in self.sessions)
        if not self.sessions and not self.omitted:
            yield Text("No sessions.")


class Activity(Part, kw_only=True):
    session_id: str
    agent_type: str
    kind: str
    target: str
    outcome: str
    details: str
    created_at: str

    def item(self) -> Item:
        return Item(
            f"{minute(self.created_at)} {self.agent_type} {self.kind} ",
            name(self.target),
            self.details and f": {self.details}",
            aside(self.outcome),
        )


class SessionHistory(Trimmable, kw_only=True):
    """A session and the actions that it logged."""

    session: Session
    activities: list[Activity]
    """The logged actions, the newest first."""

    def view(self) -> Iterator[Block]:
        yield self.session.item()
        yield from section("Activity", self.activities)


class Logged(Trimmable, kw_only=True):
    """The confirmation that an action was logged."""

    id: str
    session_id: str
    kind: str
    target: str
    conflicts: list[Conflict]
    """If the action was an edit, the other active sessions that have edited the same file."""

    def view(self) -> Iterator[Block]:
        yield Text(f"Logged {self.kind} ", name(self.target), ".")
        yield from section("Conflicts", self.conflicts)


class Handoff(Document, kw_only=True):
    """A task that one agent or person left for another."""

    id: str
    task: str
    status: str
    """`open`, `accepted` or `completed`. An accepted handoff reopens when the session that accepted it is
    no longer active.
    """
    from_agent: str
    to: str
    """The agent that the task is meant for. Any other agent may still accept it."""
    context: str
    pending: list[str]
    checkpoint: str
    """The remaining work, as described by the last session that worked on the task."""
    summary: str
    files: list[str]
    accepted_by: str
    """The id of the session that accepted the handoff."""
    created_at: str
    updated_at: str

    def view(self) -> Iterator[Block]:
        yield Text("Handoff ", name(self.id), f" is {self.status}: {self.task}")
        facts = {"From": self.from_agent, "For": self.to, "Session": self.accepted_by, **self._details()}
        yield Fields({**facts, "Files": ", ".join(self.files)})

    def item(self) -> Item:
        return Item(
            name(self.id),
            f": {self.task}",
            *(f" — {label}: {text}" for label, text in self._details().items() if text),
            " — Files: " if self.files else "",
            *names(self.files, _FILES_NAMED),
            aside(
                self.status + (self.accepted_by and f" by {self.accepted_by}"),
                self.from_agent and f"from {self.from_agent}",
                self.to and f"for {self.to}",
                minute(self.updated_at),
            ),
        )

    def _details(self) -> dict[str, str]:
        return {
            "Checkpoint": self.checkpoint,
            "Pending": "; ".join(self.pending),
            "Context": self.context,
            "Summary": self.summary,
        }


class Handoffs(Trimmable, kw_only=True):
    """A list of tasks that agents or people have left for others."""

    handoffs: list[Handoff]

    def view(self) -> Iterator[Block]:
        yield from (handoff.item() for handoff in self.handoffs)
        if not self.handoffs and not self.omitted:
            yield Text("No handoffs.")


class SessionEnded(Trimmable, kw_only=True):
    """The result of ending a session."""

    session_id: str
    outcome: str
    handoffs: list[Handoff]
    """The handoffs that ending the session created, updated, completed or reopened."""
    taken_over: list[str]
    """The handoffs that another session accepted while this one was expired. They were left unchanged."""

    def view(self) -> Iterator[Block]:
        yield Text("Ended session ", name(self.session_id), ".")
        for handoff in self.handoffs:
            yield Item("Handoff ", name(handoff.id), f" is {handoff.status}.")
        for taken in self.taken_over:
            yield Item("Handoff ", name(taken), " went to another session while this one was expired.")


class Passage(Part, kw_only=True):
    role: str
    content: str


class Conversation(Part, kw_only=True):
    conversation_id: str
    session_id: str
    summary: str
    message_count: int
    created_at: str
    passages: list[Passage]


class Conversations(Trimmable, kw_only=True):
    """The stored transcripts that match a search."""

    conversations: list[Conversation]

    def view(self) -> Iterator[Block]:
        for each in self.conversations:
            remarks = aside(minute(each.created_at), counted(each.message_count, "message"))
            yield Heading(name(each.conversation_id), remarks, level=2)
            yield Text(each.summary)
            yield from (Item(f"{passage.role}: {passage.content}") for passage in each.passages)
        if not self.conversations and not self.omitted:
            yield Text("No conversation matches.")


class ConversationStored(Document, kw_only=True):
    """The confirmation that a transcript was stored."""

    conversation_id: str
    message_count: int

    def view(self) -> Iterator[Block]:
        yield Text(f"Stored {counted(self.message_count, 'message')} as ", name(self.conversation_id), ".")


class Proposal(Part, kw_only=True):
    kind: str
    content: str


class Proposals(Trimmable, kw_only=True):
    """Notes suggested by a transcript. None of them has been stored."""

    conversation_id: str
    proposals: list[Proposal]

    def view(self) -> Iterator[Block]:
        yield from (Item(f"{proposal.kind}: {proposal.content}") for proposal in self.proposals)
        if self.proposals or self.omitted:
            yield Text(dim("These are proposals, from wording alone. Use store for those worth keeping."))
        else:
            yield Text("Nothing in it is worded as a decision, a learning or an idea.")
