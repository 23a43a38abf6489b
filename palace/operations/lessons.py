"""The reverts and fixes that come unasked with code, for a few lines and a bounded wait."""

import time
from collections.abc import Sequence

from palace.index.history.hunks import Span
from palace.index.history.log import message_terms
from palace.index.history.messages import FIX_WORDS, REVERT_WORDS, shortened
from palace.index.history.tracing import Change, Target
from palace.index.history.view import History
from palace.index.snapshot import FileEntry, Index
from palace.project import Project
from palace.workspace.files.reading import SkipReason, read_source
from palace_outputs.documents.history import Commit, Lessons

WAIT_SECONDS = 0.1
MAX_LESSONS = 2
MAX_PLACES = 5
MAX_REASON = 160
RECENT_CHANGES, RECENT_SECONDS, REPEATED_FIXES = 8, 2 * 365 * 86400, 3
"""Code keeps being fixed if three of its last eight changes, in the last two years, are fixes or reverts."""


def lessons_about(
    project: Project, index: Index, places: Sequence[tuple[FileEntry, Span | None]]
) -> list[Lessons | None]:
    """Return the lessons of each place. All the places together get at most `MAX_LESSONS` commits."""
    targets = [
        index.trace_target(file, span) if n < MAX_PLACES and _was_fixed(index.history, file.path) else None
        for n, (file, span) in enumerate(places)
    ]
    return _lessons(project, targets)


def lessons_about_file(project: Project, path: str) -> Lessons | None:
    """Read the file itself, so that its context never waits for a scan."""
    workspace = project.workspace
    with project.index.history() as history:
        if not _was_fixed(history, path):
            return None
    if isinstance(source := read_source(workspace.root, path), SkipReason):
        return None
    return _lessons(project, [Target(path, source.text, source.encoding, None)])[0]


def repeated_fixes(changes: Sequence[Change]) -> int:
    recent = [change for change in changes if not change.is_merge][:RECENT_CHANGES]
    count = sum(each.message.kind != "change" and each.time > time.time() - RECENT_SECONDS for each in recent)
    return count if count >= REPEATED_FIXES else 0


def commit_of(change: Change) -> Commit:
    return Commit(
        commit=change.commit,
        date=time.strftime("%Y-%m-%d", time.gmtime(change.time)),
        subject=change.message.subject,
        body=change.message.body,
        kind=change.message.kind,
        merge=change.is_merge,
    )


def _lesson(change: Change) -> Commit:
    commit, message = commit_of(change), change.message
    commit.body = shortened(message.reason or (message.body if message.kind == "revert" else ""), MAX_REASON)
    return commit


def _was_fixed(history: History, path: str) -> bool:
    """Ask the history index, so that git is not run for a file that has no fix or revert at all."""
    commits = set(history.commits_of(path))
    terms = message_terms(f"{FIX_WORDS} {REVERT_WORDS}")
    return any(not commits.isdisjoint(history.commits_with(term)) for term in terms)


def _lessons(project: Project, targets: Sequence[Target | None]) -> list[Lessons | None]:
    wanted = [target for target in targets if target]
    traces = project.index.tracer.trace_within(wanted, WAIT_SECONDS) if wanted else {}
    found: list[Lessons | None] = []
    shown: set[str] = set()
    for target in targets:
        trace = traces.get(target) if target else None
        changes = trace.newest_first() if trace and len(shown) < MAX_LESSONS else []
        is_range = bool(target and target.span)
        # The lines of an older fix are likely to be gone. What a revert rejected stays relevant for longer.
        ages = enumerate(change for change in changes if not change.is_merge)
        near = [
            each for age, each in ages if age < RECENT_CHANGES * (2 if each.message.kind == "revert" else 1)
        ]
        telling = [each for each in near if each.message.has_reason and each.commit not in shown]
        telling.sort(key=lambda change: change.message.kind != "revert")
        commits = [_lesson(change) for change in telling[: MAX_LESSONS - len(shown)]]
        shown.update(commit.commit for commit in commits)
        fixes = repeated_fixes(changes) if is_range and (commits or len(targets) == 1) else 0
        found.append(Lessons(commits=commits, repeated_fixes=fixes) if commits or fixes else None)
    return found
