"""The documents that introduce a project, and what they say about its folders."""

import re

from palace.index.roles import Role
from palace.index.rooms.prose import first_sentence
from palace.index.snapshot import FileEntry, Index

MAX_REFERENCE_PAGES = 200

_PAGE = r"(?:\.(?:mdx?|markdown|rst|txt|adoc))?"
_DOCS = r"(?:[\w-]*docs?/){0,2}"
# In the order in which a newcomer reads them.
_GUIDES = (
    rf"(?:\.github/)?readme{_PAGE}",
    r"(?:agents|claude)\.md|\.github/copilot-instructions\.md",
    rf"(?:\.github/|{_DOCS})(?:contributing|develop(?:ment|ing|ers?)|hacking|building){_PAGE}",
    rf"{_DOCS}(?:architecture|\w*design\w*|internals|overview){_PAGE}",
    rf"tests?/readme{_PAGE}",
    rf"{_DOCS}(?<=/)(?:(?:index|introduction){_PAGE})|docs?/readme\.md",
)
# A row of a table or an entry of a list or a tree: a folder, and then what it is for.
_FOLDER_ROW = re.compile(
    r"^[\s|*+│├└─-]{0,40}[`*\[]{0,3}(?:\./|/)?(\w[\w./-]{0,100})[`*\]]{0,3}(?:\([^()]{0,200}\))?"
    r"(?: *[|:#] *| +[-–—]+ +)([^|]{8,300})"
)
_SYNOPSIS = re.compile(r"(?m)^\.\. (?:py:)?module:: *([\w.]+)\n +:synopsis: *(.+(?:\n {5,}[^:\s].*)*)")


def guides(index: Index) -> list[FileEntry]:
    """Return the README, the guides for contributors, and the docs' front page."""
    pages = [f for f in index.catalog.by_path.values() if f.body_length and f.path.count("/") < 3]
    pages = [file for file in pages if file.role not in (Role.SOURCE, Role.VENDORED, Role.GENERATED)]
    pages.sort(key=lambda file: (file.path.count("/"), file.path))
    patterns = (re.compile(guide, re.IGNORECASE) for guide in _GUIDES)
    firsts = (next((file for file in pages if pattern.fullmatch(file.path)), None) for pattern in patterns)
    return [file for file in firsts if file]


def folder_descriptions(index: Index) -> dict[str, str]:
    """Map folders to what the guides' lists of folders, or Sphinx's module synopses, say about them."""
    said: list[tuple[str, str]] = []
    for file in guides(index):
        rows = filter(None, map(_FOLDER_ROW.match, index.lines(file)))
        # A bare word before a colon is more often a feature's name than a folder's.
        said += [(row[1].rstrip("/"), row[2]) for row in rows if "/" in row[1] or f"`{row[1]}`" in row[0]]
    pages = [file for file in index.files_with_words("synopsis") if file.path.endswith((".rst", ".txt"))]
    for file in sorted(pages, key=lambda file: file.path)[:MAX_REFERENCE_PAGES]:
        for module, synopsis in _SYNOPSIS.findall("\n".join(index.lines(file))):
            said += [(root + module.replace(".", "/"), synopsis) for root in ("", "src/")]
    sentences = ((folder, first_sentence(text)) for folder, text in reversed(said))
    return {folder: text[0].upper() + text[1:] for folder, text in sentences if text}
