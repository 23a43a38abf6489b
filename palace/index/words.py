"""Which files hold a whole word, as `grep -w` would find it.

The postings can't say, because they hold the stems of a word's parts. So each file also keeps a checksum of
each of its distinct words. A checksum may match by chance, but no file that holds the word is missed.
"""

import sqlite3
import zlib
from array import array

_WORD_BYTES = bytes(b if b < 128 and (b == 95 or chr(b).isalnum()) else 32 for b in range(256))


def ascii_words(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_WORD_BYTES).split()


def checksums(text: str) -> bytes:
    data = bytearray(array("I", [*map(zlib.crc32, set(ascii_words(text)))]))
    del data[::4]  # three bytes of each are enough to rule out nearly every file
    return bytes(data)


def files_with_words(connection: sqlite3.Connection, text: str) -> list[int]:
    """The ids of the files that hold every word of a text. A text with no ASCII word gives every file."""
    longest = sorted(set(ascii_words(text)), key=len, reverse=True)[:8]
    condition = " AND ".join(["1", *("instr(data, ?)" for _ in longest)])
    rows = connection.execute(
        f"SELECT file FROM words WHERE {condition}", [checksums(word.decode()) for word in longest]
    )
    return [file_id for (file_id,) in rows]
