"""Replying to commands from a process that watches the project, so that they need not sweep."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from palace.errors import PalaceError
from palace.index.watch import channel
from palace.index.watch.reply import ScanKey, header
from palace.workspace.listing import FileListing
from palace.workspace.workspace import Workspace

# `socket` is slow to load and most commands never listen, so it is imported where it is used.
if TYPE_CHECKING:
    import socket

RETRY_SECONDS = 2.0
"""How often to try for the socket while another process has it, so as to take over when that one ends."""
_SEND_SECONDS = 10.0

Look = Callable[[], tuple[FileListing, ScanKey | None] | None]
"""Gives the current listing and the scan that agrees with it, or None if the command had better sweep."""


class Listener:
    """Replies in threads of its own until it is closed. A failure only means that a command sweeps."""

    def __init__(self, workspace: Workspace, look: Look) -> None:
        self._workspace = workspace
        self._look = look
        self._closed = threading.Event()
        self._socket: socket.socket | None = None
        if channel.IS_AVAILABLE:
            threading.Thread(target=self._listen, name="listener", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if listening := self._socket:
            import socket

            with suppress(OSError):
                listening.shutdown(socket.SHUT_RDWR)  # wakes the thread that waits in `accept`

    def _listen(self) -> None:
        import socket

        while not self._closed.is_set():
            with suppress(OSError), socket.socket(socket.AF_UNIX) as listening:
                listening.bind(channel.address(self._workspace.root))
                listening.listen()
                self._socket = listening
                while not self._closed.is_set():
                    connection, _ = listening.accept()
                    threading.Thread(target=self._reply, args=[connection], daemon=True).start()
            self._closed.wait(RETRY_SECONDS)

    def _reply(self, connection: "socket.socket") -> None:
        with connection, suppress(OSError, PalaceError):
            if channel.is_same_user(connection) and (seen := self._look()):
                listing, agreeing = seen
                connection.settimeout(_SEND_SECONDS)
                connection.sendall(header(self._workspace, agreeing))
                connection.sendall(listing.to_bytes())
