"""Follows a file, or a range of its lines, back through the commits that changed it."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from palace.errors import PalaceError
from palace.index.history import tables
from palace.index.history.hunks import Hunk, Span, trace_back
from palace.index.history.messages import Message
from palace.index.history.versions import CutError, Link, Version, Versions
from palace.workspace.discovery import enclosing_checkout
from palace.workspace.git_process import MissingObjectError
from palace.workspace.workspace import Workspace

MAX_VERSIONS = 5000
MAX_VERSIONS_UNASKED = 150
MAX_THREADS = 3


class Target(NamedTuple):
    path: str
    text: str
    """The file as it is in the working tree, unmasked. It is only compared with HEAD, for line numbers."""
    encoding: str
    span: Span | None
    """None stands for the whole file."""


class Change(NamedTuple):
    commit: str
    time: int
    message: Message
    is_merge: bool


@dataclass
class Trace:
    changes: dict[str, Change] = field(default_factory=dict)
    reformats: set[str] = field(default_factory=set)
    earlier_paths: list[str] = field(default_factory=list)
    is_edited: bool = False
    gap: str = ""
    """Why older commits may be missing: `shallow`, `partial`, `hidden`, `long` or `no git`."""

    def newest_first(self) -> list[Change]:
        return sorted(self.changes.values(), key=lambda change: -change.time)


class _Place(NamedTuple):
    commit: str
    path: str
    span: Span | None


class Tracer:
    """Traces for one project, in the caller's thread or in the background."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reading: set[Versions] = set()
        self._threads: list[threading.Thread] = []
        self._lock = threading.Lock()
        self._is_closing = False

    def trace(self, target: Target) -> Trace:
        self._fill(trace := Trace(), target, is_urgent=False)
        return trace

    def _fill(self, trace: Trace, target: Target, *, is_urgent: bool) -> None:
        workspace = self._workspace
        if not (checkout := enclosing_checkout((workspace.root / target.path).parent)):
            trace.gap = "no git"
            return
        # A nested repository knows its files by their paths from its own top.
        is_nested = workspace.root in checkout.top.parents
        top = f"{checkout.top.relative_to(workspace.root).as_posix()}/" if is_nested else ""
        target = target._replace(path=target.path.removeprefix(top))
        wanted_format = tables.format_for(workspace, workspace.checkout)
        with closing(Versions(workspace, checkout, wanted_format, is_urgent=is_urgent)) as versions:
            self._reading.add(versions)
            try:
                if self._is_closing:
                    versions.cancel()
                walk = _Walk(versions, lambda path: workspace.guardrails.hidden(top + path), trace)
                walk.run(target, MAX_VERSIONS_UNASKED if is_urgent else MAX_VERSIONS)
                trace.earlier_paths = [top + path for path in trace.earlier_paths]
            finally:
                self._reading.discard(versions)

    def trace_within(self, targets: Sequence[Target], seconds: float) -> dict[Target, Trace]:
        """Return the newest changes that are found in time. The rest is cached for the next call."""
        traces = {target: Trace() for target in targets}

        def work() -> None:
            with suppress(PalaceError):
                for target, trace in traces.items():
                    self._fill(trace, target, is_urgent=True)

        with self._lock:
            self._threads = [thread for thread in self._threads if thread.is_alive()]
            if len(self._threads) >= MAX_THREADS:
                return {}
            self._threads.append(thread := threading.Thread(target=work, name="trace", daemon=True))
            thread.start()
        thread.join(seconds)
        return {target: Trace(trace.changes.copy()) for target, trace in traces.items()}

    def close(self) -> None:
        self._is_closing = True
        for versions in self._reading.copy():
            versions.cancel()
        with self._lock:
            for thread in self._threads:
                thread.join()
        self._is_closing = False


class _Walk:
    def __init__(self, versions: Versions, is_hidden: Callable[[str], bool], trace: Trace) -> None:
        self._versions = versions
        self._is_hidden = is_hidden
        self._trace = trace

    def run(self, target: Target, most: int) -> None:
        trace = self._trace
        if not (link := self._versions.committed(target.path, target.text, target.encoding)):
            trace.is_edited = True
            return
        span, touching = _through(link, target.span)
        trace.is_edited = bool(touching)
        queue = deque([] if _is_empty(span) else [_Place(link.commit, link.path, span)])
        seen = set(queue)
        for _ in range(most):
            if not queue:
                break
            place = queue.popleft()
            if self._is_hidden(place.path):
                trace.gap = "hidden"
                continue
            if place.path != target.path and place.path not in trace.earlier_paths:
                trace.earlier_paths.append(place.path)
            try:
                earlier = [each for each in self._visit(place) if each not in seen]
            except (CutError, MissingObjectError):
                trace.gap = "shallow" if place.commit in self._versions.shallow else "partial"
                continue
            seen.update(earlier)
            queue += earlier
        trace.gap = "long" if queue else trace.gap
        trace.reformats -= trace.changes.keys()

    def _visit(self, place: _Place) -> list[_Place]:
        """Record what a commit did to the lines, and return where they were before it."""
        commit, path, span = place
        if commit in self._versions.shallow:
            raise CutError
        version = self._versions.at(commit, path)
        if not version.message:
            return [_Place(link.commit, path, span) for link in version.links]
        if any(link.hunks is None for link in version.links):
            if span:
                raise CutError
            self._trace.gap = "partial"
            self._record(place, version, is_layout=False)
            return [_Place(link.commit, path, None) for link in version.links]
        earlier, touched, is_renamed = [], [], False
        for link in version.links:
            link = self._renamed(commit, link) if link.is_new else link
            before, touching = _through(link, span)
            if span and not touching:  # The lines came whole from this parent, so the others don't matter.
                return [_Place(link.commit, link.path, before)]
            touched += touching
            is_renamed |= link.path != path
            if not link.is_new and not _is_empty(before):
                earlier.append(_Place(link.commit, link.path, before))
        is_layout = bool(earlier) and all(hunk.is_layout for hunk in touched) and bool(span or not is_renamed)
        if span and not earlier and len(version.links) == 1:
            earlier = self._moved(commit, path, span)
        self._record(place, version, is_layout=is_layout)
        return earlier

    def _renamed(self, commit: str, link: Link) -> Link:
        try:
            return self._versions.before_rename(commit, link)
        except MissingObjectError:
            self._trace.gap = "partial"
            return link

    def _moved(self, commit: str, path: str, span: Span) -> list[_Place]:
        try:
            found = self._versions.before_move(commit, path, span)
        except MissingObjectError:
            self._trace.gap = "partial"
            return []
        return [_Place(found[0], found[1].path, found[1].span)] if found else []

    def _record(self, place: _Place, version: Version, *, is_layout: bool) -> None:
        message, is_merge = version.message, len(version.links) > 1
        if not message or (is_merge and not place.span):
            return
        # Indentation and spaces can matter, so a commit that says it is a fix is believed.
        if is_layout and message.kind == "change":
            self._trace.reformats.add(place.commit)
        else:
            message = Message(message.subject, "", "change") if is_merge else message
            self._trace.changes[place.commit] = Change(place.commit, version.time, message, is_merge)


def _through(link: Link, span: Span | None) -> tuple[Span | None, list[Hunk]]:
    return trace_back(span, link.hunks or []) if span else (None, link.hunks or [])


def _is_empty(span: Span | None) -> bool:
    return span is not None and span[0] >= span[1]
