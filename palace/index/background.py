"""Work on the index that goes on after its caller has stopped waiting, as a server's first scan does."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from palace.errors import BusyError
from palace.workspace.waiting import Patience, Progress, patience, waiting
from palace.workspace.workspace import Workspace

Work = Callable[[Progress | None], object]

LEAST_SECONDS = 1.0
"""How long a caller who has run out of time still waits, since most work ends at once."""
NEAR_SECONDS = 60.0
"""A caller stays past its deadline for a scan that should end within this time."""
UNKNOWN_SECONDS = 35.0
"""How long a caller stays past its deadline for work that has reported no progress."""
_LINKING_SHARE = 0.15
_POLL_SECONDS = 0.05


@dataclass
class _Outcome:
    finished: threading.Event = field(default_factory=threading.Event)
    warnings: list[str] = field(default_factory=list)
    error: BaseException | None = None
    is_reported: bool = False


class Background:
    """Runs one piece of work at a time in a thread. `doing` describes it until it reports progress.

    The warnings and the error of work that nobody waited for go to the next caller, who would otherwise start
    a failing scan again and again without learning why.
    """

    def __init__(
        self, workspace: Workspace, doing: str, may_leave: Callable[[], bool] = lambda: True
    ) -> None:
        """A caller stays past its deadline for as long as `may_leave` returns False."""
        self._may_leave = may_leave
        self._workspace = workspace
        self._doing = self._state = doing
        self._started = 0.0
        self._seconds_left: float | None = None
        self._turn = threading.Lock()
        self._last: _Outcome | None = None
        self._callers: dict[int, tuple[Progress | None, Patience]] = {}

    def run(self, work: Work, progress: Progress | None) -> None:
        """Call `work`. If the caller has a deadline and that passes first, raise `BusyError`."""
        caller = patience.get()
        if caller.scan_deadline is None:
            work(progress)
            return
        deadline = max(caller.scan_deadline, time.monotonic() + LEAST_SECONDS)
        self._callers[threading.get_ident()] = progress, caller
        try:
            self._wait(lambda seconds: self._turn.acquire(timeout=seconds), deadline)
            try:
                # Earlier work may have begun before the caller's last edit, so it never stands in for this.
                if self._last and not self._last.is_reported:
                    self._report(self._last, deadline)
                self._state, outcome = self._doing, _Outcome()
                self._started, self._seconds_left = time.monotonic(), None
                threading.Thread(target=self._work, args=[work, caller, outcome], daemon=True).start()
                self._last = outcome
                self._report(outcome, deadline)
            finally:
                self._turn.release()
        finally:
            del self._callers[threading.get_ident()]

    def _report(self, outcome: _Outcome, deadline: float) -> None:
        self._wait(outcome.finished.wait, deadline)
        outcome.is_reported = True
        for warning in outcome.warnings:
            self._workspace.warn(warning)
        if outcome.error:
            raise outcome.error

    def _wait(self, happens_within: Callable[[float], bool], deadline: float) -> None:
        while not happens_within(max(_POLL_SECONDS, deadline - time.monotonic())):
            if self._may_leave() and self._is_far_from_done(deadline):
                raise BusyError(
                    f"The index isn't ready yet. {self._state} The work goes on, so call again in a while. "
                    "Tools for notes and sessions work meanwhile."
                )

    def _is_far_from_done(self, deadline: float) -> bool:
        if self._seconds_left is None:
            return time.monotonic() >= deadline + UNKNOWN_SECONDS
        return self._seconds_left >= NEAR_SECONDS

    def _work(self, work: Work, caller: Patience, outcome: _Outcome) -> None:
        try:
            with waiting(caller._replace(tell=self._tell, scan_deadline=None)):
                work(self._progress)
        except BaseException as error:
            outcome.error = error
        outcome.warnings = self._workspace.warnings
        outcome.finished.set()

    def _progress(self, done: int, total: int) -> None:
        rest = ", and is linking them" if done == total else ""
        self._state = f"The scan has read {done:,} of {total:,} files{rest}."
        spent = time.monotonic() - self._started
        self._seconds_left = spent * (total * (1 + _LINKING_SHARE) - done) / max(done, 1)
        for progress, _ in list(self._callers.values()):
            if progress:
                progress(done, total)

    def _tell(self, message: str) -> None:
        self._state = message
        for _, caller in list(self._callers.values()):
            caller.tell(message)
