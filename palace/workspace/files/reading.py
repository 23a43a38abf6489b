"""A file's text and hash, or the reason that it has no place in the index."""

import errno
import hashlib
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple

from palace.workspace.files.decoding import cached_encoding, decode_as, detect_encoding
from palace.workspace.files.own_outputs import START_BYTES, is_own_output
from palace.workspace.files.safe_io import SymlinkError, open_inside
from palace.workspace.secrets.names import is_secret_file

MAX_FILE_BYTES = 2 * 1024 * 1024
# Most of a notebook is its outputs, which are dropped before indexing.
MAX_NOTEBOOK_BYTES = 20 * 1024 * 1024

_LONG_LINE = 1000
# One long constant in a small module doesn't make the module minified.
_MIN_MINIFIED_CHARACTERS = 5000
# A file with this many ordinary lines was written by hand, and may embed this much data.
_HANDWRITTEN_LINES = 40
_MAX_EMBEDDED = 50_000
_LONGEST_PARAGRAPH = 20_000
_MINIFIED_SUFFIXES = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")
_PROSE_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".tex", ".org")
MACHINE_ERRORS = (
    errno.EIO,
    errno.ENOMEM,
    errno.EMFILE,
    errno.ENFILE,
    errno.ESTALE,
    errno.EAGAIN,
    errno.ETIMEDOUT,
    errno.ENOTCONN,
    errno.EBUSY,
)
"""Failures to read that come from the disk, the network or a lack of resources, and so may pass."""


class SkipReason(StrEnum):
    """Why a file is not in the index."""

    SECRET = "secret file"
    SYMLINK = "symlink"
    SUBMODULE = "submodule not checked out"
    NESTED_WORKTREE = "nested worktree"
    TOO_LARGE = "too large"
    BINARY = "binary"
    MINIFIED = "minified or generated"
    OWN_OUTPUT = "export or pack from Palace"
    UNREADABLE = "unreadable"
    READ_ERROR = "read error"
    DO_NOT_TOUCH = "do-not-touch"
    EXCLUDED = "excluded"
    BAD_NAME = "name is not UTF-8"
    PARSE_TIMEOUT = "parser timed out"
    PARSE_CRASH = "parser crashed"


class Source(NamedTuple):
    hash: str
    """SHA-256 of the raw bytes, in hex."""
    text: str
    """Split it on "\\n" only: `splitlines` also breaks at form feeds, which shifts line numbers."""
    encoding: str


EncodingFinder = Callable[[bytes], str | None]


def read_source(root: Path, path: str, find_encoding: EncodingFinder | None = None) -> Source | SkipReason:
    """Read a file of the working tree. By default its encoding comes from the project's cache of them."""
    data = read_bytes(root, path)
    if isinstance(data, SkipReason):
        return data
    return source_of(path, data, find_encoding or partial(cached_encoding, root=root))


def read_bytes(root: Path, path: str) -> bytes | SkipReason:
    if is_secret_file(path):
        return SkipReason.SECRET
    try:
        with open_inside(root, path) as file:
            size = file.seek(0, 2)
            file.seek(0)
            if size > size_limit(path):
                return (
                    SkipReason.OWN_OUTPUT if is_own_output(file.read(START_BYTES)) else SkipReason.TOO_LARGE
                )
            return file.read()
    except SymlinkError:
        return SkipReason.SYMLINK
    except OSError as error:
        return SkipReason.READ_ERROR if error.errno in MACHINE_ERRORS else SkipReason.UNREADABLE


def source_of(path: str, data: bytes, find_encoding: EncodingFinder = detect_encoding) -> Source | SkipReason:
    """Apply the rules for what is indexed to bytes from anywhere, such as an old commit."""
    if is_secret_file(path):
        return SkipReason.SECRET
    if is_own_output(data):
        return SkipReason.OWN_OUTPUT
    if len(data) > size_limit(path):
        return SkipReason.TOO_LARGE
    if (encoding := find_encoding(data)) is None:
        return SkipReason.BINARY
    text = decode_as(data, encoding)
    if _is_minified(path.lower(), text):
        return SkipReason.MINIFIED
    return Source(hashlib.sha256(data).hexdigest(), text, encoding)


def hash_file(root: Path, path: str) -> str | None:
    """The hash of a regular file of any size; None if it can't be read."""
    digest = hashlib.sha256()
    try:
        with open_inside(root, path) as file:
            while chunk := file.read(256 * 1024):
                digest.update(chunk)
    except OSError:
        return None
    return digest.hexdigest()


def size_limit(path: str) -> int:
    return MAX_NOTEBOOK_BYTES if path.lower().endswith(".ipynb") else MAX_FILE_BYTES


def _is_minified(path: str, text: str) -> bool:
    if path.endswith(_MINIFIED_SUFFIXES):
        return True
    if path.endswith(".ipynb"):
        # Excerpts are whole lines, so a cell's source can't be shown without the outputs on its line.
        return any('"cell_type"' in line and '"outputs"' in line for line in text.split("\n"))
    if len(text) < _MIN_MINIFIED_CHARACTERS:
        return False
    if not _may_have_long_line(text):
        return False
    long_lines = [line for line in text.split("\n") if len(line) > _LONG_LINE]
    packed = sum(len(line) for line in long_lines if not _is_paragraph(path, line))
    is_handwritten = text.count("\n") - len(long_lines) >= _HANDWRITTEN_LINES
    return packed * 2 > len(text) and packed >= (
        _MAX_EMBEDDED if is_handwritten else _MIN_MINIFIED_CHARACTERS
    )


def _may_have_long_line(text: str) -> bool:
    """Check quickly for a long line, by jumping between line ends instead of splitting the text."""
    end = -1
    while len(text) - end > _LONG_LINE:
        end = text.rfind("\n", end + 1, end + 1 + _LONG_LINE)
        if end < 0:
            return True
    return False


def _is_paragraph(path: str, line: str) -> bool:
    """Say whether a long line is prose, as opposed to minified code or data."""
    has_words = line.count(" ") * 15 > len(line) or not line.isascii()
    if path.endswith(_PROSE_SUFFIXES):
        return has_words or len(line) <= _LONGEST_PARAGRAPH
    punctuation = sum(map(line.count, '{}()[];=,"'))
    return has_words and len(line) <= _LONGEST_PARAGRAPH and punctuation * 25 < len(line)
