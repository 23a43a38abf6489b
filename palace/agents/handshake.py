"""Starts the server that an editor is configured to run, if it is Palace, and asks it for its tools."""

import json
import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

from palace.agents.install.clients import WORKSPACE_FOLDER, Client
from palace.agents.install.servers import NAME, PATH_REMEDY, on_path, own_command
from palace.errors import PalaceError
from palace.memory.storage.locations import is_tracked
from palace.version import __version__
from palace.workspace.workspace import Workspace

SECONDS_TO_ANSWER = 30
_SECONDS_TO_LEAVE = 5
_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "palace-doctor", "version": __version__},
}


class ForeignCommandError(PalaceError):
    """The configured command isn't Palace's own. It may work, but the doctor won't run it."""


def vetted_command(entry: Any, client: Client, workspace: Workspace) -> list[str]:
    """Return the command to run. A file in the repository may not choose the program, folder or
    environment.
    """
    reinstall = f"Delete the entry and run `palace install {client.name}`."
    if client.lists_command and isinstance(entry, dict):
        if not (isinstance(listed := entry.get("command"), list) and listed):
            raise PalaceError(f"The entry needs `command` as a list of strings. {reinstall}")
        entry = {"command": listed[0], "args": listed[1:]}
    arguments = entry.get("args", []) if isinstance(entry, dict) else None
    if not isinstance(arguments, list) or not all(isinstance(word, str) for word in arguments):
        raise PalaceError(f"The entry needs a `command`, and `args` as a list of strings. {reinstall}")
    words = [entry.get("command"), *arguments]
    start = words.index("serve") if "serve" in words else len(words)
    program, flags = words[:start], _vetted_flags(words[start + 1 :], workspace.root)
    known = [[NAME], *([own_command(), [on_path() or NAME]] if client.is_personal else [])]
    if start == len(words) or program not in known or flags is None:
        if client.is_personal and os.path.isabs(str(words[0])) and not os.path.exists(str(words[0])):
            raise PalaceError(f"Its program, {words[0]}, is gone. Run `palace install {client.name}` again.")
        shown = " ".join(map(str, words)) if words[0] else "no command"
        raise ForeignCommandError(
            f"Not started, because it is not this project's own `palace serve`: {shown[:200]!r}. "
            f"If you trust it, try it by hand. Otherwise: {reinstall}"
        )
    if program != own_command():
        program = [_trusted_program(workspace)]
    return [*map(str, program), "serve", *flags]


def _vetted_flags(words: Sequence[Any], root: Path) -> list[str] | None:
    words = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    if len(words) % 2:
        return None
    flags = []
    for flag, value in zip(words[::2], words[1::2], strict=True):
        if flag == "--root" and value in (WORKSPACE_FOLDER, ".", str(root)):
            continue  # It is started in the root.
        if flag not in ("--tools", "--space") or not re.fullmatch(r"\w[\w,. -]*", value):
            return None
        flags += [flag, value]
    return flags


def _trusted_program(workspace: Workspace) -> str:
    program = on_path()
    if program is None:
        raise PalaceError(f"`palace` is not on PATH, so the client can't start it. {PATH_REMEDY}")
    top = workspace.checkout.top if workspace.checkout else workspace.root
    link = Path(program)
    for file in (link.parent.resolve() / link.name, link.resolve()):
        # Outside git nothing tells an installed file from one that came with the folder.
        came_along = file.is_relative_to(top) and (not workspace.is_git or is_tracked(file))
        if came_along and [program] != own_command():
            raise ForeignCommandError(
                f"Not started, because the `palace` on PATH is the repository's own file, {program}. "
                "Take its folder off PATH."
            )
    return program


def count_tools(command: Sequence[str], folder: Path) -> int:
    with tempfile.TemporaryFile() as errors:
        try:
            server = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except OSError as error:
            raise PalaceError(
                f"{command[0]} can't be started: {error.strerror}. Reinstall Palace."
            ) from error
        assert server.stdin and server.stdout
        outcome: SimpleQueue[int | str] = SimpleQueue()
        threading.Thread(target=_converse, args=(server.stdin, server.stdout, outcome), daemon=True).start()
        try:
            result = outcome.get(timeout=SECONDS_TO_ANSWER)
            with suppress(subprocess.TimeoutExpired):
                server.wait(_SECONDS_TO_LEAVE)
        except Empty:
            result = f"didn't answer within {SECONDS_TO_ANSWER} seconds"
        finally:
            server.kill()
            server.wait()
        if isinstance(result, int):
            return result
        errors.seek(0)
        said = " ".join(errors.read().decode(errors="replace").split())[-300:].rstrip(".")
    raise PalaceError(
        f"The server {result}{f', and said: {said}' if said else ''}. "
        f"Run `{' '.join(command)}` to see more, or reinstall Palace."
    )


def _converse(requests: IO[bytes], answers: IO[bytes], outcome: "SimpleQueue[int | str]") -> None:
    """Speak the protocol directly. The SDK's client ignores stray output, which breaks other clients."""

    def send(**message: Any) -> None:
        requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        requests.flush()

    def ask(method: str, **params: Any) -> Any:
        send(id=method, method=method, params=params)
        for line in answers:
            if (message := json.loads(line)).get("id") == method:
                return message["result"]
        raise EOFError

    try:
        with requests, answers:
            ask("initialize", **_HELLO)
            send(method="notifications/initialized")
            count = len(ask("tools/list")["tools"])
        outcome.put(count)
    except (OSError, EOFError):
        outcome.put("stopped before it answered")
    except (ValueError, LookupError, TypeError, AttributeError):
        outcome.put("wrote something that is not an MCP answer")
