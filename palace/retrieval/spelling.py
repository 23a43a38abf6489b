"""Mend a query's misspelt words from the words that the repository uses."""

import difflib
import re
from collections.abc import Iterator
from string import ascii_lowercase

from palace.index.postings import Field
from palace.index.snapshot import Index
from palace.retrieval.definitions import definitions_in
from palace.retrieval.query import Query
from palace_scanners.terms import identifier_parts, terms_of

MAX_MENDED = 12
_WORD = re.compile(r"[A-Za-z_]{4,60}")


def corrected(index: Index, query: Query) -> Query:
    unknown = [word for word in dict.fromkeys(_WORD.findall(query.text)) if not _file_count(index, word)]
    corrections = {word: _correction(index, word) for word in unknown[:MAX_MENDED] if terms_of(word)}
    return Query(_WORD.sub(lambda found: corrections.get(found[0]) or found[0], query.text), query.names)


def _file_count(index: Index, word: str) -> int:
    """How many files hold the word, or a compound whole."""
    return sum(len(index.postings(Field.BODY, term)) for term in terms_of(word)[-1:])


def _correction(index: Index, word: str) -> str:
    if len(identifier_parts(word)) > 1:
        by_part = "_".join(
            p if _file_count(index, p) else _one_slip_away(index, p) or p for p in identifier_parts(word)
        )
        return _nearest_name(index, word) or _one_slip_away(index, word) or by_part
    return _one_slip_away(index, word) or _nearest_name(index, word)


def _one_slip_away(index: Index, word: str) -> str:
    count, _, best = max((_file_count(index, near), -len(near), near) for near in set(_slips(word)))
    return best if count else ""


def _slips(word: str) -> Iterator[str]:
    for position in range(len(word) + 1):
        head, tail = word[:position], word[position:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _nearest_name(index: Index, word: str) -> str:
    """Two slips, or half a name. One end of the word is taken to be right."""
    files = dict.fromkeys([*index.files_naming(word[:4]), *index.files_naming(word[-4:])])
    names = {found.symbol.name.lower(): found.symbol.name for found in definitions_in(index, files)}
    starts = sorted((name for name in names if name.startswith(word.lower())), key=len)
    close = difflib.get_close_matches(word.lower(), names, n=1, cutoff=0.8) or starts
    return names[close[0]] if close else ""
