"""One ordered stream of events for a whole tree, from watchdog.

Each of an observer's watches has a thread of its own, so a marker in one says nothing about another. Hence
macOS and Windows get a single recursive watch, which costs them nothing per folder. Linux pays per folder, so
there the wanted folders share one inotify queue.
"""

import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from palace.index.watch.events import Inbox

# watchdog is slow to load and most commands watch nothing, so it is imported where it is used.
if TYPE_CHECKING:
    from watchdog.events import FileSystemEvent, FileSystemEventHandler
    from watchdog.observers.inotify_c import InotifyEvent

# These report our own marker, but not what another machine or the host of a virtual one writes.
_SHARED_FILE_SYSTEMS = (
    r"nfs\d?|cifs|smb\w*|9p|v9fs|drvfs|virtiofs|vboxsf|prl_fs|fakeowner|ceph|lustre|gpfs|afs"
    r"|fuse(\.(?!fuse-overlayfs).*)?"
)


class Stream(Protocol):
    def add(self, prefix: str) -> None:
        """Report what happens directly in this folder: "" or "a/b/"."""

    def close(self) -> None: ...


OpenStream = Callable[[Path, Path, Inbox], Stream]


def open_stream(root: Path, marker_folder: Path, inbox: Inbox) -> Stream:
    if sys.platform == "linux":
        if kind := shared_file_system(root, os.fsdecode(Path("/proc/self/mounts").read_bytes())):
            raise OSError(f"{kind} doesn't report changes made elsewhere")
        return FolderStream(root, marker_folder, inbox)
    if sys.platform in ("darwin", "win32"):
        if not marker_folder.is_relative_to(root):
            raise OSError("the project can't be written")
        return TreeStream(root, marker_folder, inbox)
    raise OSError("this system can't watch a whole tree")


def shared_file_system(root: Path, mounts: str) -> str | None:
    """The type of the root's file system, if others can write to it unseen."""
    depth, kind = 0, ""
    for fields in (line.split(" ") for line in mounts.split("\n") if line):
        point = Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), fields[1]))
        if len(point.parts) >= depth and root.is_relative_to(point):
            depth, kind = len(point.parts), fields[2]
    return kind if re.fullmatch(_SHARED_FILE_SYSTEMS, kind) else None


class FolderStream:
    def __init__(self, root: Path, marker_folder: Path, inbox: Inbox) -> None:
        from watchdog.observers.inotify_c import InotifyConstants, InotifyFD

        self._base = os.path.join(root, "")
        self._inbox = inbox
        markers = InotifyConstants.IN_CREATE | InotifyConstants.IN_MOVE_SELF | InotifyConstants.IN_DONT_FOLLOW
        # A write through a memory map shows only when the file is closed.
        writes = InotifyConstants.IN_MODIFY | InotifyConstants.IN_ATTRIB | InotifyConstants.IN_CLOSE_WRITE
        self._mask = markers | writes | InotifyConstants.IN_DELETE | InotifyConstants.IN_MOVE
        self._queue = InotifyFD()
        self._queue.start()
        try:
            self._watch(str(marker_folder), markers, _Folder(inbox, None))
        except OSError:
            self.close()
            raise

    def add(self, prefix: str) -> None:
        try:
            self._watch(self._base + prefix, self._mask, _Folder(self._inbox, prefix))
        except (FileNotFoundError, NotADirectoryError):
            self._inbox.lose_track()

    def _watch(self, path: str, mask: int, folder: "_Folder") -> None:
        from watchdog.observers.inotify_c import CallbackId, Mask

        self._queue.add_callback(os.fsencode(path), Mask(mask), folder, CallbackId(id(folder)))

    def close(self) -> None:
        self._queue.stop()


class _Folder:
    """Receives one folder's inotify events. The markers' folder has no prefix."""

    def __init__(self, inbox: Inbox, prefix: str | None) -> None:
        self._inbox = inbox
        self._prefix = prefix

    def on_event(self, event: "InotifyEvent") -> None:
        name = os.fsdecode(event.name)
        if event.is_directory or not name:
            self._inbox.lose_track()
        elif self._prefix is None:
            self._inbox.marker_seen(name)
        else:
            renamed = event.is_create or event.is_delete or event.is_move
            self._inbox.file_changed(self._prefix + name, renamed=renamed)

    def on_watch_deleted(self, wd: int) -> None:
        self._inbox.lose_track()

    def on_queue_overflow(self) -> None:
        self._inbox.lose_track()

    def on_events_lost(self) -> None:
        self._inbox.lose_track()


class TreeStream:
    def __init__(self, root: Path, marker_folder: Path, inbox: Inbox) -> None:
        from watchdog.observers import Observer

        self._base = os.path.join(root, "")
        self._markers = f"{marker_folder.relative_to(root).as_posix()}/"
        self._inbox = inbox
        self._wanted: set[str] = set()
        self._observer = Observer()
        self._observer.schedule(cast("FileSystemEventHandler", self), str(root), recursive=True)
        self._observer.start()

    def add(self, prefix: str) -> None:
        self._wanted.add(prefix)

    def dispatch(self, event: "FileSystemEvent") -> None:
        from watchdog import events

        if isinstance(event, events.EventsLostEvent):
            self._inbox.lose_track()
        elif not isinstance(
            event, events.DirModifiedEvent | events.FileOpenedEvent | events.FileClosedNoWriteEvent
        ):
            for path in filter(None, (event.src_path, event.dest_path)):
                self._report(os.fsdecode(path).removeprefix(self._base).replace(os.sep, "/"), event)

    def _report(self, path: str, event: "FileSystemEvent") -> None:
        folder, slash, name = path.rpartition("/")
        if folder + slash == self._markers:
            self._inbox.marker_seen(name)
        elif folder + slash in self._wanted:
            # Windows can't tell whether what was deleted was a folder.
            if event.is_directory or f"{path}/" in self._wanted:
                self._inbox.lose_track()
            else:
                self._inbox.file_changed(path, renamed=event.event_type in ("created", "deleted", "moved"))

    def close(self) -> None:
        self._observer.stop()
