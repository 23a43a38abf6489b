"""Text becomes search terms, the same way for code, notes and queries."""

import functools
import re
import threading
import unicodedata
from itertools import chain

import Stemmer

MAX_WORD = 80
"""A longer word gives no terms, because it is almost always a hash or encoded data."""

_STOP_WORD_TEXT = """
a about after again also am an and any are as at be because been before being but by can could did do does
doing don for from had has have having he her here him his how however i if in into is isn it its just ll me
might more most much must my no nor not of on or other our out over own same shall she should so some such
than that the their them then there these they this those through to too until up us ve very was we were what
when where which while who whom why will with would you your self def doesn didn
"""
STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())

# Turns ASCII punctuation into spaces. Non-ASCII bytes are kept, and `word_terms` splits them later.
_WORD_BYTES = bytes(b if b > 127 or b == 95 or chr(b).isalnum() else 32 for b in range(256))
_IDENTIFIER_PARTS = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_ACCENTS = re.compile("[\u0300-\u036f]")
_stemmers = threading.local()


def split_words(data: bytes) -> list[bytes]:
    return data.translate(_WORD_BYTES).split()


def terms_of(text: str) -> list[str]:
    return list(chain.from_iterable(map(cached_word_terms, split_words(text.encode("utf-8", "replace")))))


@functools.lru_cache(maxsize=30_000)
def cached_word_terms(word: bytes) -> tuple[str, ...]:
    """Return `word_terms`, remembered for recent words because most words repeat."""
    return tuple(word_terms(word))


def word_terms(word: bytes) -> list[str]:
    """Return the stems of a word's parts. A word with several parts also gives a term for the whole."""
    if word.isascii():
        return _identifier_terms(word.decode()) if len(word) <= MAX_WORD else []
    decomposed = unicodedata.normalize("NFKD", word.decode("utf-8", "replace"))
    terms = []
    for unspaced, spaced in _runs().findall(unicodedata.normalize("NFC", _ACCENTS.sub("", decomposed))):
        if unspaced:
            # These scripts don't mark where words end, and most words are two characters.
            terms += [unspaced[i : i + 2] for i in range(max(1, len(unspaced) - 1))]
        elif spaced.isascii():
            terms += word_terms(spaced.encode())
        else:
            terms += [_foreign_stem(part) for part in spaced.casefold().split("_") if len(part) > 1]
    return terms


def identifier_parts(identifier: str) -> list[str]:
    return " ".join(_IDENTIFIER_PARTS.findall(identifier)).lower().split()


@functools.cache
def _runs() -> re.Pattern[str]:
    """Return the pattern for runs of one script. It is compiled on first use because compiling is slow."""
    return re.compile(f"([{_UNSPACED}]+)|((?:[^\\W{_UNSPACED}]|[\u0900-\u0dff])+)")


def _identifier_terms(identifier: str) -> list[str]:
    in_one_case = identifier.islower() or identifier.isupper()
    if in_one_case and identifier.replace("_", "").isalpha():
        parts = identifier.lower().replace("_", " ").split()
    else:
        parts = identifier_parts(identifier)
    words = [part for part in parts if len(part) > 1 and part not in STOP_WORDS]
    if len(parts) > 1:
        words.append("".join(parts))
    stems: list[str] = _stemmer("english").stemWords(words)
    return stems


def _foreign_stem(word: str) -> str:
    return str(_stemmer("russian").stemWord(word)) if "\u0400" <= word[0] <= "\u04ff" else word


def _stemmer(language: str) -> Stemmer.Stemmer:
    """Return this thread's stemmer, as the library's stemmers are not thread-safe."""
    if (stemmer := getattr(_stemmers, language, None)) is None:
        setattr(_stemmers, language, stemmer := Stemmer.Stemmer(language, 0))
    return stemmer
