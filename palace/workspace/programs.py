"""Finding programs on PATH, and identifying the program that started Palace."""

import functools
import os
import sys


def find_program(name: str) -> str | None:
    """Find a program on PATH, but never in the current folder, which may be an untrusted repository.

    `shutil.which` obeys `.` in PATH, and on Windows it tries the current folder first.
    """
    file = f"{name}.exe" if os.name == "nt" else name
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(path := os.path.join(folder, file)) and os.access(path, os.X_OK):
            return path
    return None


_LAUNCHERS = frozenset({"sh", "bash", "dash", "zsh", "fish", "cmd", "powershell", "pwsh", "env"})


@functools.cache
def client_process() -> str:
    """Return an id for the editor or agent that started Palace, or "" if there is none.

    That is the nearest ancestor process that is not a shell or a wrapper. The id includes the host's name and
    the start time, so that it differs between machines and when a process id is reused.
    """
    import hashlib
    import socket

    import psutil

    arguments = sys.argv[1:]
    try:
        for parent in psutil.Process().parents():
            is_wrapper = arguments and parent.cmdline()[-len(arguments) :] == arguments
            if parent.name().lower().removesuffix(".exe") not in _LAUNCHERS and not is_wrapper:
                # Since boot, because the wall-clock time of a start moves when the clock is set.
                age = round(parent.create_time() - psutil.boot_time())
                return hashlib.sha256(f"{socket.gethostname()} {parent.pid} {age}".encode()).hexdigest()[:16]
    except psutil.Error:
        pass
    return ""
