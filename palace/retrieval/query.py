"""What a query says: its terms, and the identifiers, paths and traceback frames in it."""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from palace.index.roles import Role
from palace_scanners.terms import STOP_WORDS, split_words, terms_of, word_terms

MAX_QUERY_CHARACTERS = 200_000
SHORT_TERMS, LONG_TERMS = 6, 60
"""A query with the first count of terms is ranked as a question, with the second as an issue report."""

_NAME = re.compile(r"[^\W\d][\w$]{0,79}(?:(?:\.|::|#|->)[^\W\d][\w$]{0,79}){0,12}")
_SEPARATOR = re.compile(r"\.|::|#|->")
_CODE_SHAPE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]|\d")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]{1,300}\.[A-Za-z]{1,6}\b")
_FRAME = re.compile(
    r'File "([^"\n]{1,300})", line|(?<![\w./\\~-])([\w./\\~-]{1,300}\.\w{1,5})(?::\d+| in \w)'
)
_ASKS = {
    Role.TEST: re.compile(
        r"\b(?:tests?|specs?|test cases?) (?:for|of|that|covering|which|about)\b|\b(?:tests?|tested)\W*$"
        r"|\b(?:unit|which|what) tests?\b|^test(?:_|[A-Z])\w+$|^(?-i:Test[A-Z]\w+|\w+[a-z]Tests?)$",
        re.IGNORECASE,
    ),
    Role.DOCS: re.compile(
        r"\b(?:docs?|documentation|guide|tutorial|page) (?:for|on|about|of|that)\b|^docs?\b"
        r"|\b(?:docs?|documentation|documented|guide|tutorial|doc page)\W*$"
        r"|\b(?:readme|changelog|release notes)\b",
        re.IGNORECASE,
    ),
    Role.EXAMPLE: re.compile(
        r"^(?:an? )?(?:examples?|samples?|demo) (?:of|for)\b|\bexamples?\W*$", re.IGNORECASE
    ),
    Role.CONFIG: re.compile(
        r"\b(?:config|configuration) (?:key|file)s?\b|\b(?:config|configured|workflow)\W*$", re.IGNORECASE
    ),
}


@dataclass(frozen=True)
class Query:
    text: str

    @functools.cached_property
    def title(self) -> str:
        return self.text.strip().partition("\n")[0].strip()

    @functools.cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms_of(self.text))

    @functools.cached_property
    def title_terms(self) -> Counter[str]:
        return Counter(terms_of(self.title))

    @functools.cached_property
    def joined_terms(self) -> Counter[str]:
        """Each two neighbouring words of the title, as the term of the identifier that they would make."""
        words = [word for word in split_words(self.title.encode()) if word.isalpha()]
        return Counter(term for a, b in pairwise(words) for term in word_terms(a + b"_" + b)[-1:])

    @functools.cached_property
    def length(self) -> float:
        """From 0 for a few words to 1 for a whole report."""
        count = max(1, self.terms.total())
        return min(1.0, max(0.0, math.log(count / SHORT_TERMS) / math.log(LONG_TERMS / SHORT_TERMS)))

    @functools.cached_property
    def is_identifier(self) -> bool:
        return bool(_NAME.fullmatch(self.text.strip().removesuffix("()").strip("`$")))

    @functools.cached_property
    def is_path(self) -> bool:
        return bool(_PATH.fullmatch(self.text.strip()))

    @functools.cached_property
    def identifiers(self) -> dict[str, str]:
        return _identifiers(self.text, self.is_identifier)

    @functools.cached_property
    def last_name(self) -> tuple[str, str]:
        """The last part of a dotted name, in lower case and as written: `a.b.Name` gives ("name", "Name")."""
        name = _SEPARATOR.split(self.title.removesuffix("()").strip("`$"))[-1]
        return name.lower(), name

    @functools.cached_property
    def title_identifiers(self) -> dict[str, str]:
        return _identifiers(self.title, self.is_identifier)

    @functools.cached_property
    def dotted_names(self) -> list[list[str]]:
        names = dict.fromkeys(_NAME.findall(self.text))
        return [parts for name in names if len(parts := _SEPARATOR.split(name)) > 1]

    @functools.cached_property
    def members(self) -> dict[str, str]:
        """Each `Class.method` in lower case, with its spelling."""
        pairs = (f"{a}.{b}" for parts in self.dotted_names for a, b in pairwise(parts))
        return {pair.lower(): pair for pair in pairs}

    @functools.cached_property
    def paths(self) -> list[str]:
        return [path.replace("\\", "/") for path in dict.fromkeys(_PATH.findall(self.text))]

    @functools.cached_property
    def frames(self) -> list[str]:
        """The files of a traceback, innermost first. Python prints that one last; most others, first."""
        found = [(python or other).replace("\\", "/") for python, other in _FRAME.findall(self.text)]
        return found[::-1] if "Traceback" in self.text or 'File "' in self.text else found

    @functools.cached_property
    def asks_for(self) -> Role | None:
        """A report that mentions tests is still about the source, so only a one-line query can ask."""
        if "\n" in self.text.strip():
            return None
        return next((role for role, pattern in _ASKS.items() if pattern.search(self.title)), None)


def _identifiers(text: str, bare: bool) -> dict[str, str]:
    """Words that are written as code, in lower case, each with its spelling."""
    found: dict[str, str] = {}
    for match in _NAME.finditer(text):
        parts = _SEPARATOR.split(match[0])
        marked = bare or len(parts) > 1 or text[match.end() : match.end() + 1] in ("(", "`")
        for part in parts:
            proper_noun = part[0].isupper() and match.start() > 0 and part.lower() not in STOP_WORDS
            if marked or proper_noun or _CODE_SHAPE.search(part):
                found.setdefault(part.lower(), part)
    return found
