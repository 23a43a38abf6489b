"""What a worker's exit status says about the file that it was reading."""

import signal
import sys

from palace.index.scan.records import ParseFailure
from palace.workspace.files.reading import SkipReason

TIMED_OUT = ParseFailure(SkipReason.PARSE_TIMEOUT.value)
CRASHED = ParseFailure(SkipReason.PARSE_CRASH.value)
KILLED = ParseFailure("The parser was killed or ran out of memory.", may_pass=True)
BROKEN_GRAMMAR = ParseFailure("The grammar crashes on any text. Reinstall Palace.", may_pass=True)

if sys.platform == "win32":
    TIMEOUT_IS_CERTAIN = False

    def cause_of(status: int) -> ParseFailure:
        return TIMED_OUT if status == 1 else CRASHED

else:
    import resource

    TIMEOUT_IS_CERTAIN = True
    _FAULTS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGILL, signal.SIGFPE, signal.SIGTRAP)

    def cause_of(status: int) -> ParseFailure:
        if status == -signal.SIGPROF:
            return TIMED_OUT
        # Under a cap on memory, a grammar whose allocation fails crashes just as a faulty one does.
        caps = {resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)}
        return CRASHED if -status in _FAULTS and caps == {resource.RLIM_INFINITY} else KILLED
