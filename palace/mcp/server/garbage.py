"""Sets Python's garbage collector and the C allocator for a process that lives for days."""

import ctypes
import gc
import platform

_M_ARENA_MAX = -8


def prepare_for_long_run() -> None:
    # Otherwise each full collection walks the SDK's many objects, in the middle of some answer.
    gc.freeze()
    # With a command's thresholds, a cycle that outlives one collection stays for thousands of calls.
    gc.set_threshold(20_000, 2, 2)
    # glibc gives each thread a heap of its own, and each heap grows to the largest answer that ran in it.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
