"""Which program started this one."""

import functools
import sys

_LAUNCHERS = frozenset({"sh", "bash", "dash", "zsh", "fish", "cmd", "powershell", "pwsh", "env"})


@functools.cache
def client_process() -> str:
    """Names the nearest ancestor that is more than a shell or a wrapper, across machines and reused ids."""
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
