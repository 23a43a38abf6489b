"""Sets Python's garbage collector for a process that lives for days."""

import gc


def prepare_for_long_run() -> None:
    # Otherwise each full collection walks the SDK's many objects, in the middle of some answer.
    gc.freeze()
    # With a command's thresholds, a cycle that outlives one collection stays for thousands of calls.
    gc.set_threshold(20_000, 2, 2)
