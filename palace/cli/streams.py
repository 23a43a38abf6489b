"""Standard input, output and error. They use UTF-8 in any locale, and tolerate a closed pipe."""

import errno
import io
import os
import sys
from contextlib import suppress
from typing import Literal, TextIO

from palace.errors import PalaceError
from palace.workspace.files.decoding import decode, decode_exactly
from palace_outputs.phrases import visible

_MAX_PIPED_BYTES = 8_000_000
_LABEL_COLORS = {"error": "31", "warning": "33"}


def use_utf8() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def wants_color(stream: TextIO) -> bool:
    # Windows's old console prints the codes as they are. Its newer terminals each set one of these.
    if os.name == "nt" and not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM"))):
        return False
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def emit(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        discard_output()
        # `palace check | head -1` must still exit with the verdict. Windows calls a closed pipe invalid.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise


def discard_output() -> None:
    """Keeps Python from failing once more when it flushes stdout at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def take_stdout() -> TextIO:
    """Return a private copy of stdout, and send whatever else is printed from now on to stderr."""
    output = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    os.dup2(2, 1)
    return output


def complain(label: Literal["error", "warning"], message: str) -> None:
    prefix = f"\x1b[1;{_LABEL_COLORS[label]}m{label}:\x1b[0m" if wants_color(sys.stderr) else f"{label}:"
    with suppress(OSError):
        print(prefix, "\n".join(map(visible, message.split("\n"))), file=sys.stderr, flush=True)


def text_argument(argument: str) -> str:
    """A query from the argument, or from standard input if it is `-`. A stray byte does a search no harm."""
    raw = _bytes_of(argument)
    # Python has decoded an argument already, so only its stray bytes need replacing.
    text = decode(raw) if argument == "-" else raw.decode("utf-8-sig", errors="replace")
    if text is None:
        raise PalaceError("Standard input is not text. Pipe in plain text, or give it as an argument.")
    return text.strip()


def stored_argument(argument: str) -> str:
    """Text to be stored, from the argument or from standard input. It is read exactly, or refused."""
    if argument != "-":
        return argument.removeprefix("\ufeff").strip()  # memory itself refuses stray bytes
    raw = _bytes_of(argument)
    try:
        return decode_exactly(raw).strip()
    except PalaceError as error:
        raise PalaceError(
            f"Nothing was stored from standard input: {error}. Convert it to UTF-8, for example with iconv."
        ) from error


def _bytes_of(argument: str) -> bytes:
    if argument != "-":
        return argument.encode(errors="surrogateescape")
    if len(raw := sys.stdin.buffer.read(_MAX_PIPED_BYTES + 1)) > _MAX_PIPED_BYTES:
        raise PalaceError("Standard input holds far more than any query or note. Shorten it.")
    return raw
