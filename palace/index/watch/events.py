"""Collecting file system events, and making sure that none is still on its way."""

import os
import threading
from contextlib import suppress
from pathlib import Path

import msgspec

MARKER_SECONDS = 1.0
"""How long an answer waits for its marker before it sweeps instead."""
MAX_PATHS = 10_000
"""Beyond this many changed paths, listing all files is just as quick, so no more are collected."""


class MissedChangeError(OSError):
    """The watches missed something, such as a write of our own, so they may have missed more."""


class Changes(msgspec.Struct):
    written: set[str] = set()
    """Files whose content or attributes changed."""
    renamed: set[str] = set()
    """Names of files that appeared or disappeared."""
    unknown: bool = False
    """A folder changed or events were lost: the watches themselves may now be wrong."""


class Inbox:
    """The changes that have been reported and not yet collected.

    To collect them, it creates a marker file and waits for that file's own event. Events arrive in order, so
    by then every earlier change has been reported too.
    """

    def __init__(self, marker_folder: Path) -> None:
        self._marker_folder = marker_folder
        self._marker = ""
        self._changes = Changes()
        self._condition = threading.Condition()

    def file_changed(self, path: str, *, renamed: bool) -> None:
        with self._condition:
            paths = self._changes.renamed if renamed else self._changes.written
            if len(paths) < MAX_PATHS:
                paths.add(path)
            else:
                self._changes.unknown = True
            self._condition.notify_all()

    def lose_track(self) -> None:
        """Record that events may have been missed, so that the watches are set up again."""
        with self._condition:
            self._changes.unknown = True
            self._condition.notify_all()

    def marker_seen(self, name: str) -> None:
        with self._condition:
            if name == self._marker:
                self._marker = ""
                self._condition.notify_all()

    def collect(self) -> Changes:
        """Every change that was made before this call, and not collected before."""
        self._marker = name = f".sync-{os.urandom(8).hex()}"
        marker = os.path.join(self._marker_folder, name)
        try:
            os.close(os.open(marker, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600))
        except (FileNotFoundError, NotADirectoryError):
            return Changes(unknown=True)
        try:
            with self._condition:
                if not self._condition.wait_for(
                    lambda: not self._marker or self._changes.unknown, MARKER_SECONDS
                ):
                    raise MissedChangeError("the file system doesn't report changes")
                changes, self._changes = self._changes, Changes()
                return changes
        finally:
            with suppress(OSError):
                os.unlink(marker)

    def wait(self, seconds: float) -> bool:
        """Whether there is something to collect."""
        with self._condition:
            return self._condition.wait_for(lambda: self._changes != Changes(), seconds)
