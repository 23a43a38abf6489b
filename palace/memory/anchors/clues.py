"""Cheap integer keys by which a file finds the notes on code that has moved into it.

An anchor stores a few keys made from its name and text. Any file that holds the same code yields some of the
same keys, without being parsed. The keys are stored, so the way that they are made must not change.
"""

import re
import zlib

from palace_outputs.blocks import MASK

WORD = re.compile(r"\w+")
_LINE_COMMENT = re.compile(r"(?<!\S)(?:# |//).*")
_PER_KIND = 3
_SHORTEST_LINE = 12
_ONE_PHRASE_IN = 4


def key_of(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def code_words(text: str) -> list[str]:
    return WORD.findall(_LINE_COMMENT.sub("", text))


def clues_of(name: str, snapshot: str, raw_hash: str) -> list[int]:
    """The keys to store with an anchor.

    There are three sorts, so that some survive any one change: the name survives edits, the longest lines
    survive a rename, and three-word phrases survive reformatting.
    """
    text = "\n".join(line for line in snapshot.split("\n") if MASK not in line)
    lines = sorted(_lines(text), key=lambda line: (-len(line), line))[:_PER_KIND]
    phrases = sorted(_phrases(WORD.findall(text)))[:_PER_KIND]
    return sorted({*map(key_of, [_squeezed(name), *lines, *filter(None, [raw_hash])]), *phrases})


def clues_in_file(path: str, text: str, raw_hash: str) -> set[int]:
    """Every key that an anchor to code in this file could have."""
    words = WORD.findall(text)
    # A heading's name is a whole line, however short; an operator's name has no word at all.
    texts = {"", _squeezed(path.rpartition("/")[2]), raw_hash, *words, *map(_squeezed, text.split("\n"))}
    return {*map(key_of, texts), *_phrases(words)}


def _squeezed(line: str) -> str:
    return "".join(WORD.findall(line))


def _lines(text: str) -> set[str]:
    return {line for line in map(_squeezed, text.split("\n")) if len(line) >= _SHORTEST_LINE}


def _phrases(words: list[str]) -> set[int]:
    keys = map(key_of, map(" ".join, zip(words, words[1:], words[2:], strict=False)))
    return {key for key in keys if key % _ONE_PHRASE_IN == 0}
