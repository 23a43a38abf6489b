"""Turning bytes into text. This is the only place that decides what encoding a file is in.

chardet makes that decision, and takes longer to load than a warm answer takes in all. So its verdicts are
kept: the index stores each indexed file's encoding, and a small cache in the index's folder holds the
verdicts on other content, such as the settings, by checksum.
"""

import os
import re
import sys
import zlib
from contextlib import suppress
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.discovery import INDEX_FOLDER
from palace.workspace.files.safe_io import append_inside, open_inside

# chardet knows many more, but some rewrite plain ASCII (UTF-7, HZ, Shift_JIS-2004), and each rare code page
# is one more wrong guess for a file with only a few accented letters.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp866", "koi8-r"),
    *("koi8-u", "iso8859-1", "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-9", "iso8859-15"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949", "euc_kr"),
)
_CACHE_PATH = f"{INDEX_FOLDER}/encodings"
_MAX_CACHE_BYTES = 256 * 1024
_BINARY = "binary"
_SAMPLE_BYTES = 8192
# Bell, backspace, escape and the like occur in text, so they are not listed.
_CONTROL_CHARACTERS = r"[\x01-\x06\x0e-\x19\x1c-\x1f]"


def decode(data: bytes, root: Path | None = None) -> str | None:
    """Return the text, or None for binary data. Given a project's root, this uses its cache of encodings."""
    encoding = cached_encoding(data, root) if root else detect_encoding(data)
    return encoding and decode_as(data, encoding)


def decode_exactly(data: bytes) -> str:
    """Decode Unicode, and refuse anything else. A guessed code page could silently change a record."""
    if (detected := detect_encoding(data)) is None or _has_stray_zeros(data):
        raise PalaceError("it is not text")
    encoding = detected if detected.startswith("utf") else "utf-8"
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise PalaceError(f"line {line} is not valid {encoding.removesuffix('-sig').upper()}") from error
    return decode_as(data, encoding)


def decode_as(data: bytes, encoding: str) -> str:
    """Return the text without a byte order mark, and with "\\n" at the ends of its lines."""
    text = data.decode(encoding, errors="replace").removeprefix("\ufeff")
    text = text.replace("\0", "\ufffd")  # A grammar would take a zero for the end of the file.
    if "\r" not in text:
        return text
    # A stray CR among LFs is not a line end to git, compilers or grep, so it isn't one here.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")


def detect_encoding(data: bytes) -> str | None:
    """Return the name of the codec that reads the data, or None if the data is binary."""
    import chardet

    if _has_stray_zeros(data):
        data = data.replace(b"\0", b" ")
    # All of the data is examined, because a file's only accented letter may be on its last line.
    detected = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False, prefer_superset=False
    )
    # chardet names no encoding for text that starts like a binary format, as "BM25" starts like a bitmap.
    encoding = detected["encoding"] or "utf-8"
    return None if _is_binary(data[:_SAMPLE_BYTES], encoding) else encoding


def _has_stray_zeros(data: bytes) -> bool:
    """Say whether the data starts as lines of UTF-8 with a zero byte here and there, as in a raw string."""
    sample = data[:_SAMPLE_BYTES]
    if not 0 < sample.count(0) * 20 <= len(sample) or b"\0\0" in sample or b"\n" not in sample:
        return False
    # The sample may end inside a character. A wide encoding has its zeros beside its line ends.
    text = sample.decode("utf-8", errors="replace")[:-1]
    return not re.search(rf"{_CONTROL_CHARACTERS}|\ufffd|\n\x00|\x00\n", text)


def _is_binary(sample: bytes, encoding: str) -> bool:
    """As in git, a zero byte marks binary data, unless it is half of an ASCII letter in a wide encoding."""
    text = sample.decode(encoding, errors="replace")
    if b"\0" in sample and ("\0" in text or not text.encode("ascii", errors="ignore")):
        return True
    return len(re.findall(_CONTROL_CHARACTERS, text)) * 20 > len(text)


def cached_encoding(data: bytes, root: Path, *, remember: bool = True) -> str | None:
    """Return what `detect_encoding` would, without loading chardet if this content was seen before.

    The cache has one line for each verdict. Nothing is written to a project that has no index folder.
    """
    if not remember and "chardet" in sys.modules:
        return detect_encoding(data)
    # Checksums are enough to tell contents apart, and spare a hook the loading of hashlib.
    key = f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}{len(data):08x} ".encode()
    lines = b""
    with suppress(OSError), open_inside(root, _CACHE_PATH) as file:
        lines = file.read(_MAX_CACHE_BYTES)
    name, line_end, _ = lines.partition(key)[2].partition(b"\n")
    # A repository can commit this file, so it may not name just any codec.
    if line_end and (known := os.fsdecode(name)) in (*ENCODINGS, _BINARY):
        return None if known == _BINARY else known
    encoding = detect_encoding(data)
    if remember:
        with suppress(OSError):
            line = key + f"{encoding or _BINARY}\n".encode()
            append_inside(root, _CACHE_PATH, line, start_over=len(lines) + len(line) > _MAX_CACHE_BYTES)
    return encoding
