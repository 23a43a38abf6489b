"""The command line. Each command parses its flags, calls one operation and prints the document.

`main` is the entry point, and `table.py` maps the words that a user types to functions in `commands/`. The
entry point imports late, so that a hook never loads typer.
"""

import gc
import os
import sys

# Start-up creates about this many objects and almost no garbage, so collecting sooner wastes time.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> int:
    """Run the program, and return its exit code."""
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Names of files are UTF-8 in git and in our answers. Only a new interpreter can read them so.
        os.execve(
            sys.executable,
            [os.fsencode(sys.executable), b"-Xutf8", *map(_as_utf8, sys.orig_argv[1:])],
            os.environ | {"PYTHONUTF8": "1"},
        )
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Imported here so that Ctrl-C during start-up is as quiet as it is later.
    try:
        if sys.argv[1:2] == ["hook"] and not {"-h", "--help"}.intersection(sys.argv):
            from palace.cli.hook import run_hook

            # The hook has closed its files, and Python's normal shutdown would add a tenth to its time.
            os._exit(run_hook(sys.argv[2:]))
        from palace.cli.head_start import head_start

        with head_start(sys.argv[1:]):
            from palace.cli.program import run_program

            return run_program()
    except KeyboardInterrupt:
        return 130
    finally:
        gc.freeze()  # Skips the final garbage collection, which is pointless just before exit.


def _as_utf8(argument: str) -> bytes:
    """Convert an argument from the locale's encoding to UTF-8. The name of a file keeps its bytes."""
    typed = os.fsencode(argument)
    if os.path.lexists(typed) or typed.decode(errors="replace").encode() == typed:
        return typed
    return argument.encode(errors="surrogateescape")
