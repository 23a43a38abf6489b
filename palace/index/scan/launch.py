"""Starts a worker process. The `scan` command does so first, because a worker is slow to load."""

import subprocess
import sys
from pathlib import Path

from palace_scanners.time_limit import SECONDS as PARSE_SECONDS

# -P keeps the working directory, which is the untrusted repository, off the import path.
# A worker must also spell the names of files as its parent does.
WORKER_COMMAND = (sys.executable, "-P", f"-Xutf8={sys.flags.utf8_mode}", "-m", "palace.index.scan.worker")
PIPE_BYTES = 1 << 20
"""With the usual 64 KB, a worker would wait whenever the scan is busy storing a batch."""

_ahead: "dict[Path, subprocess.Popen[bytes]]" = {}


def start_ahead(root: Path) -> None:
    """Start the worker that `start_worker` will return. If it isn't used, it ends when this process does."""
    _ahead[root] = start_worker(root, "--ahead")


def start_worker(root: Path, *flags: str) -> "subprocess.Popen[bytes]":
    return _ahead.pop(root, None) or subprocess.Popen(
        [*WORKER_COMMAND, str(root), str(PARSE_SECONDS), *flags],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pipesize=PIPE_BYTES,
    )
