"""What a watching process tells a command, and how the command reads it.

A reply is two digests and then the listing. The first digest covers whatever could make the two processes
list different files. The second names the scan that agrees with the listing, if one does, and then most
commands read no further. A reply that is late, cut short or from a different set-up counts as none.
"""

import hashlib
import os
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

from palace.index.format import current_format
from palace.index.watch.channel import Question, ask
from palace.workspace.listing import FileListing
from palace.workspace.workspace import Workspace

WAIT_SECONDS = 0.5
"""How long after its question a command gives up on a reply, and how long it waits for the listing."""
_DIGEST_BYTES = 32
_CHUNK_BYTES = 1 << 20

ScanKey = tuple[str, bytes]
"""An index's generation, and the digest of the role rules, whose files aren't all watched."""


def header(workspace: Workspace, agreeing: ScanKey | None) -> bytes:
    return _digest(_set_up(workspace)) + _digest(agreeing)


def _set_up(workspace: Workspace) -> object:
    """The program, its view of the disk, and the variables that lead git to its ignore rules."""
    home = os.path.expanduser("~")
    return (
        (current_format(), os.fspath(workspace.root), os.fspath(workspace.index_dir)),
        os.readlink("/proc/self/ns/mnt"),
        (home, os.environ.get("XDG_CONFIG_HOME") or f"{home}/.config"),
        sorted(item for item in os.environ.items() if item[0].startswith("GIT_CONFIG")),
    )


def _digest(value: object) -> bytes:
    return hashlib.sha256(ascii(value).encode()).digest()


class Reply:
    def __init__(self, question: Question, verdict: bytes) -> None:
        self._question = question
        self._verdict = verdict

    def agrees_with(self, scan: ScanKey) -> bool:
        return self._verdict == _digest(scan)

    def listing(self) -> FileListing | None:
        connection, data = self._question.connection, bytearray()
        with suppress(OSError):
            connection.settimeout(WAIT_SECONDS)
            while chunk := connection.recv(_CHUNK_BYTES):
                data += chunk
        listing = FileListing.from_bytes(bytes(data))
        # However long ago a stamp was taken, the events show that it still held at the question.
        return listing and replace(listing, started_ns=self._question.asked_ns)


@contextmanager
def reply_from_watcher(workspace: Workspace) -> Iterator[Reply | None]:
    """Ask the process that watches the project, if there is one, about the files as they are now."""
    if question := ask(workspace.root):
        with closing(question.connection):
            yield _receive(question, workspace)
    else:
        yield None


def _receive(question: Question, workspace: Workspace) -> Reply | None:
    waited = max(0, time.time_ns() - question.asked_ns) / 1e9
    with suppress(OSError):
        question.connection.settimeout(max(0, WAIT_SECONDS - waited))
        received = question.connection.recv(2 * _DIGEST_BYTES)
        if len(received) == 2 * _DIGEST_BYTES and received.startswith(_digest(_set_up(workspace))):
            return Reply(question, received[_DIGEST_BYTES:])
    return None
