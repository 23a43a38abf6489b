"""A worker process, which indexes the batches of files that it is sent until its parent's pipe closes."""

import faulthandler
import gc
import os
import signal
import sys
import time
from pathlib import Path
from typing import IO

import msgspec

from palace.index.postings import PostingsBuilder
from palace.index.scan.indexer import index_file
from palace.index.scan.records import Job, receive, send

_TIMER_INTERVAL = 0.25
"""Seconds between restarts of the timeout. A restart starts a thread, which costs as much as a small file."""


def serve(root: Path, seconds_per_file: float, requests: IO[bytes], replies: IO[bytes]) -> None:
    with open(os.devnull, "w") as nowhere:
        while request := receive(requests):
            postings, restart_at = PostingsBuilder(), 0.0
            for file_id, path in msgspec.msgpack.decode(request, type=list[Job]):
                if (now := time.monotonic()) >= restart_at:
                    # This timer is a C thread, so it ends the process even while a grammar holds the GIL.
                    faulthandler.dump_traceback_later(
                        seconds_per_file + _TIMER_INTERVAL, exit=True, file=nowhere
                    )
                    restart_at = now + _TIMER_INTERVAL
                outcome = index_file(root, file_id, path, postings)
                send(replies, outcome)
            faulthandler.cancel_dump_traceback_later()
            send(replies, postings.encoded())
            del postings
            gc.collect(0)  # only what this batch made, so that a stray cycle can't pile up


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    gc.disable()  # collecting as it goes would cost a tenth of the scan
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a grammar's stray output must not reach the pipe
    try:
        serve(Path(sys.argv[1]), float(sys.argv[2]), sys.stdin.buffer, replies)
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(2)  # 1 means that the timeout fired
    os._exit(0)


if __name__ == "__main__":
    main()
