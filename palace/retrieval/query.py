"""What a query says: its terms, and the identifiers, paths and traceback frames in it."""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from palace.index.roles import Role
from palace_scanners.terms import STOP_WORDS, split_words, terms_of, word_terms

MAX_QUERY_CHARACTERS = 200_000
MAX_GIVEN_NAMES, MAX_NAME_CHARACTERS = 20, 300
SHORT_TERMS, LONG_TERMS = 6, 60
"""A query with the first count of terms is ranked as a question, with the second as an issue report."""

_NAME = re.compile(r"[^\W\d][\w$]{0,79}(?:(?:\.|::|#|->)[^\W\d][\w$]{0,79}){0,12}")
_SEPARATOR = re.compile(r"\.|::|#|->")
_CODE_SHAPE = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]|\d")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]{1,300}\.[A-Za-z]{1,6}\b")
_FRAMES = re.compile(
    r"""
      File[ ]"(?P<python_path>[^"\n]{1,300})",[ ]line[ ](?P<python_line>\d{1,7})(?:,[ ]in[ ](?P<python>\w+))?
    | (?:(?<![\w$])(?P<before>[\w$]{1,80})[ ]?\()?                          # Java and JavaScript
      (?<![\w./\\~-])(?P<path>[\w./\\~-]{1,300}\.\w{1,5})
      (?:(?::|\#L)(?P<line>\d{1,7})|(?=[ ]in[ ]\w))                         # also a link to a line
      (?::?[ ]?in[ ][`']?(?:block[^`'\n]{0,20}in[ ])?(?:[\w:]{1,80}[.\#])?(?P<after>\w+))?   # Ruby
    """,
    re.VERBOSE,
)
_METHODS = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS"
_URL = r"(?:\w+://[^/\s]+)?/[^\s`'\"]*"
_REQUEST = re.compile(rf"\b({_METHODS}|^(?i:{_METHODS})) +`?({_URL})|^({_URL})$")
_TEMPLATE_COMMENT = re.compile(r"(?ms)^[ \t]*<!--.{0,2000}?-->")
_TITLE_LABEL = re.compile(r"(?i)^[#* ]*(?:(?:issue |bug )?title\b[*: ]*)?")
_ABOUT_COMMENTS = re.compile(r"(?i)docs?\b|\b(?:docstring|document(?:ation|ed)|comment|typo|spelling)")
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


class Frame(NamedTuple):
    path: str
    line: int
    """0 if the trace gives none. It may be from another version of the file."""
    function: str


@dataclass(frozen=True)
class Query:
    text: str
    names: tuple[str, ...] = ()
    """Identifiers and exact strings that the caller would grep for. They may be wrong guesses."""

    @functools.cached_property
    def report(self) -> str:
        """The text without the HTML comments that issue templates leave in it."""
        title, _, body = self.text.strip().partition("\n")
        return f"{title}\n{_TEMPLATE_COMMENT.sub('', body)}".strip()

    @functools.cached_property
    def title(self) -> str:
        """The first line that says something. A label such as `Title:` is not part of it."""
        if "\n" not in self.report:
            return self.report
        lines = (_TITLE_LABEL.sub("", line).strip() for line in self.report.split("\n"))
        return next(filter(None, lines), "")

    @functools.cached_property
    def terms(self) -> Counter[str]:
        return Counter(terms_of(" ".join((self.report, *self.names))))

    @functools.cached_property
    def title_terms(self) -> Counter[str]:
        return Counter(terms_of(" ".join((self.title, *self.names))))

    @functools.cached_property
    def joined_terms(self) -> Counter[str]:
        """Each two neighbouring words of the title, as the term of the identifier that they would make."""
        words = [word for word in split_words(self.title.encode()) if word.isalpha()]
        return Counter(term for a, b in pairwise(words) for term in word_terms(a + b"_" + b)[-1:])

    @functools.cached_property
    def length(self) -> float:
        """From 0 for a few words to 1 for a whole report."""
        count = max(1, len(terms_of(self.report)))
        return min(1.0, max(0.0, math.log(count / SHORT_TERMS) / math.log(LONG_TERMS / SHORT_TERMS)))

    @functools.cached_property
    def is_identifier(self) -> bool:
        return bool(_NAME.fullmatch(self.text.strip().removesuffix("()").strip("`$")))

    @functools.cached_property
    def is_path(self) -> bool:
        return bool(_PATH.fullmatch(self.text.strip()))

    @functools.cached_property
    def identifiers(self) -> dict[str, str]:
        return self._named_identifiers | _identifiers(self.report, self.is_identifier)

    @functools.cached_property
    def last_name(self) -> tuple[str, str]:
        """The last part of a dotted name, in lower case and as written: `a.b.Name` gives ("name", "Name")."""
        name = _SEPARATOR.split(self.title.removesuffix("()").strip("`$"))[-1]
        return name.lower(), name

    @functools.cached_property
    def title_identifiers(self) -> dict[str, str]:
        return self._named_identifiers | _identifiers(self.title, self.is_identifier)

    @functools.cached_property
    def _named_identifiers(self) -> dict[str, str]:
        found = (_identifiers(name, bare=len(name.split()) <= 2) for name in self.names)
        return {key: spelling for identifiers in found for key, spelling in identifiers.items()}

    @functools.cached_property
    def dotted_names(self) -> list[list[str]]:
        names = dict.fromkeys(_NAME.findall(" ".join((*self.names, self.report))))
        return [parts for name in names if len(parts := _SEPARATOR.split(name)) > 1]

    @functools.cached_property
    def members(self) -> dict[str, str]:
        """Each `Class.method` in lower case, with its spelling."""
        pairs = (f"{a}.{b}" for parts in self.dotted_names for a, b in pairwise(parts))
        return {pair.lower(): pair for pair in pairs}

    @functools.cached_property
    def paths(self) -> list[str]:
        found = _PATH.findall(" ".join((*self.names, self.report)))
        return [path.replace("\\", "/") for path in dict.fromkeys(found)]

    @functools.cached_property
    def frames(self) -> list[Frame]:
        """The frames of a stack trace, innermost first. Python prints that one last; most others, first."""
        found = [
            Frame(
                (match["python_path"] or match["path"]).replace("\\", "/"),
                int(match["python_line"] or match["line"] or 0),
                match["python"] or match["after"] or match["before"] or "",
            )
            for match in _FRAMES.finditer(self.text)
        ]
        return found[::-1] if "Traceback" in self.text or 'File "' in self.text else found

    @functools.cached_property
    def requests(self) -> list[tuple[str, str]]:
        """The method and URL of each HTTP request in the title or the names. A URL alone has no method."""
        texts = (text[:MAX_NAME_CHARACTERS] for text in (self.title, *self.names))
        found = (match for text in texts for match in _REQUEST.finditer(text))
        return [((each[1] or "").upper(), (each[2] or each[3]).rstrip(".,:;)")) for each in found]

    @functools.cached_property
    def is_about_comments(self) -> bool:
        return bool(_ABOUT_COMMENTS.search(self.title))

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
