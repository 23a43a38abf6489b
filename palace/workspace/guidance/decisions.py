"""Decision records: their title, status and decision, and the code that they name."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from palace.workspace.guidance.markup import plain, scalar, sections, split_header, without_code_blocks

DOCS_FOLDERS = frozenset({"doc", "docs", "documentation", "architecture", "design"})
RECORD_FOLDER = re.compile(
    r"(?i)\.?(?:adrs?|(?:architecture[-_]|design[-_])?decision(?:s|[-_](?:records|log)))"
)
RECORD_SUFFIXES = (".md", ".mdx", ".markdown", ".rst", ".adoc")
NOT_A_RECORD = re.compile(r"(?i)(?:readme|_?index|(?:adr[-_]?)?(?:[0x]+[-_])?(?:adr[-_])?template)\.\w+")

_STATUS_LINE = re.compile(r"(?im)^[ \t*_|:>-]*status[*_ ]*[:|][*_ ]*(.+)")
_RETIRED = re.compile(
    r"(?i)\W*(super[sc]eded|replaced|deprecated|obsolete|rejected|withdrawn|proposed|draft)\b"
)
_SUCCESSOR = re.compile(r"(?im)^\W*(?:super[sc]eded|replaced) by\b[*_: ]*(.+)")
_DECISION = re.compile(r"(?i)[\d. ]*(?:the )?decisions?(?: outcome)?:?")
_TARGET = re.compile(r"\]\(<?([^()\s#>]+)")
_URL = re.compile(r"\b\w{2,10}://\S+")
_WORD = re.compile(r"[\w./@-]+")
_QUOTED = re.compile(r"`([A-Za-z_][\w.:#]*)(?:\([^`\n]*\))?`")
# A plain word in code quotes, such as `id`, may mean anything.
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9][_.-][A-Za-z]")


class Decision(NamedTuple):
    path: str
    title: str
    status: str
    """Empty for a decision that is in force. Otherwise such as `rejected` or `superseded by ADR 7`."""
    summary: str
    places: tuple[str, ...]
    """The files and folders that it names, each from the root or by the end of its path."""
    names: frozenset[str]
    """The distinctive identifiers and bare file names that it has in code quotes."""


@lru_cache(maxsize=512)
def read_decision(path: str, text: str) -> Decision:
    fields, body = split_header(text)
    parts = sections(body)
    title = scalar(fields.get("title", "")) or next((heading for heading, _ in parts if heading), "")
    prose = without_code_blocks(body)
    decided = next((under for heading, under in parts if _DECISION.fullmatch(heading)), "")
    summary = re.split(r"(?<=[a-z)]{2}\.) (?=[A-Z])", plain(decided.strip().partition("\n\n")[0]))[0]
    names = (re.sub("::|#", ".", name) for name in _QUOTED.findall(prose))
    return Decision(
        path,
        title,
        _status(fields, parts),
        "" if summary.endswith(":") else summary,
        _places(path, prose),
        frozenset(filter(_COMPOUND.search, names)),
    )


def _status(fields: dict[str, str], parts: list[tuple[str, str]]) -> str:
    opening = "\n".join(under for _, under in parts[:2])
    section = next((under for heading, under in parts if heading.lower().strip(": ") == "status"), "")
    line = _STATUS_LINE.search(opening)
    stated = scalar(fields.get("status", "")) or section.strip() or (line[1] if line else "")
    if successor := _SUCCESSOR.search(f"{stated}\n{opening}"):
        return f"superseded by {plain(successor[1]).strip('.| ')}"
    retired = _RETIRED.match(stated)
    return retired[1].lower() if retired else ""


def _places(path: str, prose: str) -> tuple[str, ...]:
    prose = _URL.sub("", prose)
    linked = [posixpath.join(posixpath.dirname(path), unquote(each)) for each in _TARGET.findall(prose)]
    words = (word.rstrip(".") for word in _WORD.findall(_TARGET.sub("", prose).replace("\\", "/")))
    # Outside a link, text that starts with a slash is a URL's path or lies outside the repository.
    words = (word for word in words if not word.startswith("/"))
    places = (posixpath.normpath(each).lstrip("/") for each in (*linked, *words) if "/" in each)
    is_code = (each for each in places if each and not each.endswith(RECORD_SUFFIXES))
    return tuple(dict.fromkeys(each for each in is_code if ".." not in each and each != "."))
