"""A worker process, which indexes the batches of files that it is sent until its parent's pipe closes."""

import faulthandler
import gc
import os
import signal
import sys
from pathlib import Path
from typing import IO

import msgspec

from palace.index.postings import PostingsBuilder
from palace.index.scan.indexer import index_file
from palace.index.scan.parse_cache import ParseCache
from palace.index.scan.records import Job, receive, send
from palace.workspace.discovery import enclosing_checkout
from palace.workspace.files.decoding import detect_encoding
from palace.workspace.files.user_cache import shared_cache


def serve(root: Path, seconds_per_file: float, requests: IO[bytes], replies: IO[bytes]) -> None:
    checkout = enclosing_checkout(root)
    cache = ParseCache(shared_cache(checkout.top if checkout else root))
    while request := receive(requests):
        postings = PostingsBuilder()
        for job in msgspec.msgpack.decode(request, type=list[Job]):
            _die_after(seconds_per_file)
            send(replies, index_file(root, job, cache, postings))
        _die_after(0)
        cache.save()
        cache.close()
        send(replies, postings.postings)
        del postings
        gc.collect(0)  # only what this batch made, so that a stray cycle can't pile up


def _die_after(seconds: float) -> None:
    """End this process after so much CPU time, even while a grammar holds the GIL. Zero cancels that."""
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
    elif seconds:
        # Windows has no CPU timer. The parent tries the file twice, so one pause costs nothing.
        faulthandler.dump_traceback_later(seconds, exit=True)
    else:
        faulthandler.cancel_dump_traceback_later()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    gc.disable()  # collecting as it goes would cost a tenth of the scan
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a grammar's stray output must not reach the pipe
    try:
        if "--ahead" in sys.argv[3:]:
            detect_encoding(b"This loads the detector while the scan finds out what has changed.")
        serve(Path(sys.argv[1]), float(sys.argv[2]), sys.stdin.buffer, replies)
    except Exception:
        sys.excepthook(*sys.exc_info())
        os._exit(2)  # on Windows, 1 means that the timeout fired
    os._exit(0)


if __name__ == "__main__":
    main()
