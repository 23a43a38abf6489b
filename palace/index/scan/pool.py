"""Worker processes for a scan. A parser that hangs or dies costs one file's symbols, never the scan.

They are plain subprocesses: forking is unsafe in a threaded server, and `multiprocessing` would run the
caller's main module again.
"""

import contextlib
import os
import queue
import subprocess
import threading
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import msgspec

from palace.errors import PalaceError
from palace.index.postings import Postings
from palace.index.scan import deaths
from palace.index.scan.launch import start_worker
from palace.index.scan.records import Job, Outcome, ParseFailure, SkippedFile, receive, send
from palace.workspace.files.reading import MAX_FILE_BYTES, SkipReason, hash_file

MAX_WORKERS = 8
FILES_PER_WORKER = 40
"""With fewer files than this, another process costs more than it saves."""
MIN_BATCH, MAX_BATCH = 20, 400
MAX_BATCH_BYTES = 5 * MAX_FILE_BYTES
"""Bounds the memory that a batch's postings take."""

_decode_outcome = msgspec.msgpack.Decoder(Outcome).decode
_decode_postings = msgspec.msgpack.Decoder(dict[int, bytes]).decode


class Batch(NamedTuple):
    outcomes: list[tuple[Job, Outcome]]
    postings: Postings


class _Worker:
    """One worker process. When it dies twice on a file, a new process indexes that file as text."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def run(self, jobs: list[Job]) -> Batch:
        skipped: list[tuple[Job, Outcome]] = []
        died_on: set[Job | None] = set()
        while not self._stopped:
            # A worker's postings die with it, so each attempt does the whole batch.
            outcomes, postings = self._attempt(jobs)
            if postings is not None:
                return Batch([*zip(jobs, outcomes, strict=True), *skipped], postings)
            cause = deaths.cause_of(self._end())
            job = jobs[len(outcomes)] if len(outcomes) < len(jobs) else None
            is_certain = cause == deaths.TIMED_OUT and deaths.TIMEOUT_IS_CERTAIN
            if self._stopped or not (is_certain or job in died_on):
                died_on.add(job)
            elif job and not job.failure:
                jobs = self._without_parsing(job, cause, jobs)
            elif job and cause == deaths.TIMED_OUT:
                jobs.remove(job)
                skipped.append((job, SkippedFile(SkipReason.PARSE_TIMEOUT, hash_file(self._root, job.path))))
            else:
                where = f" on {job.path}" if job else ""
                raise PalaceError(
                    f"A scan worker keeps dying{where}. Check free memory, or reinstall Palace."
                )
        raise PalaceError("The scan was cancelled.")

    def _without_parsing(self, job: Job, cause: ParseFailure, jobs: list[Job]) -> list[Job]:
        """Mark a job to be done as text. If its grammar is at fault, mark all with the same suffix."""
        failed = {job}
        if cause == deaths.CRASHED and self._attempt([job._replace(is_trial=True)])[1] is None:
            self._end()
            cause, suffix = deaths.BROKEN_GRAMMAR, Path(job.path).suffix
            failed.update(each for each in jobs if suffix and each.path.endswith(suffix))
        return [each._replace(failure=cause) if each in failed else each for each in jobs]

    def _attempt(self, jobs: list[Job]) -> tuple[list[Outcome], Postings | None]:
        process = self.process()
        assert process.stdin and process.stdout
        outcomes: list[Outcome] = []
        with contextlib.suppress(OSError, ValueError):
            send(process.stdin, jobs)
            while reply := receive(process.stdout):
                if len(outcomes) == len(jobs):
                    return outcomes, _decode_postings(reply)
                outcomes.append(_decode_outcome(reply))
        return outcomes, None

    def process(self) -> "subprocess.Popen[bytes]":
        process = self._process = self._process or start_worker(self._root)
        return process

    def _end(self) -> int:
        process, self._process = self._process, None
        if process is None:
            return 0
        with contextlib.suppress(OSError), process:
            pass  # closes its pipes and waits
        return process.wait()

    def interrupt(self) -> None:
        self._stopped = True
        if process := self._process:
            process.kill()
            process.wait()

    def close(self) -> None:
        self.interrupt()
        self._end()


class Pool:
    """Workers start on demand and stay, so a server's later scans don't pay for starting one."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._workers: list[_Worker] = []

    def warm_up(self) -> None:
        """Start one worker now, so that it loads while the caller finds out which files have changed."""
        self._workers = self._workers or [_Worker(self._root)]
        for worker in self._workers[:1]:
            with contextlib.suppress(OSError):  # `run` tries again, if there is work
                worker.process()

    def run(self, jobs: list[Job], sizes: list[int]) -> Iterator[Batch]:
        """Index files, whose sizes in bytes are given in the same order."""
        count = max(1, min(_processor_count(), MAX_WORKERS, len(jobs) // FILES_PER_WORKER))
        self._workers += [_Worker(self._root) for _ in range(count - len(self._workers))]
        pending = list(_batches(jobs, sizes, count))[::-1]
        expected = len(pending)
        finished: queue.SimpleQueue[Batch | Exception] = queue.SimpleQueue()
        for worker in self._workers[:count]:
            threading.Thread(target=_feed, args=(worker, pending, finished), daemon=True).start()
        try:
            for _ in range(expected):
                result = finished.get()
                if isinstance(result, Exception):
                    raise result
                yield result
        except BaseException:
            self.interrupt()
            raise
        if count > 1:
            self.close()  # after a large scan they hold large caches

    def interrupt(self) -> None:
        """Stop a running scan. Safe from any thread."""
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.interrupt()

    def close(self) -> None:
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.close()


def _batches(jobs: list[Job], sizes: list[int], workers: int) -> Iterator[list[Job]]:
    """Make large batches first, for fewer postings to merge, then smaller ones, so that no worker idles."""
    start = 0
    while start < len(jobs):
        size = max(MIN_BATCH, min(MAX_BATCH, (len(jobs) - start) // (3 * workers)))
        totals = accumulate(min(each, MAX_FILE_BYTES) for each in sizes[start : start + size])
        size = bisect_right(list(totals), MAX_BATCH_BYTES)
        yield jobs[start : start + size]
        start += size


def _feed(
    worker: _Worker, pending: list[list[Job]], finished: "queue.SimpleQueue[Batch | Exception]"
) -> None:
    while True:
        try:
            jobs = pending.pop()
        except IndexError:
            return
        try:
            finished.put(worker.run(jobs))
        except Exception as error:
            finished.put(error)
            return


def _processor_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
