"""What to open for an item that names no symbol and no file exactly, which saves the caller a search."""

import re

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import canonical, definitions_named

MAX_PLACES = 3


def full_path(index: Index, spelling: str) -> str:
    """The one indexed path that ends in a spelling, or else the spelling itself."""
    if index.workspace.relative(spelling) in index.catalog.by_path:
        return spelling
    namesakes = index.catalog.by_name.get(spelling.rpartition("/")[2], ())
    ending = [file.path for file in namesakes if file.path.endswith(f"/{spelling}")]
    return ending[0] if len(ending) == 1 else spelling


def lines_with(index: Index, text: str, within: FileEntry | None) -> list[tuple[FileEntry, int]]:
    """The lines on which the text stands as whole words, source first."""
    whole = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
    return [
        (file, number)
        for file in sorted(
            [within] if within else index.files_with_words(text), key=lambda f: (f.role, f.path)
        )
        for number, line in enumerate(index.lines(file), 1)
        if whole.search(line)
    ]


def stand_ins(index: Index, text: str, within: FileEntry | None) -> tuple[list[str], str]:
    """Return a few places, each as path:line, and a sentence that says what they are."""
    places = lines_with(index, text, within)
    # Tests and docs count only if no source has the text.
    best = [f"{file.path}:{number}" for file, number in places if file.role == places[0][0].role]
    if 0 < len(best) <= MAX_PLACES:
        return best, f"There is no symbol {text[:200]!r}. The code shown has it as text."
    named = [] if places else definitions_named(index, canonical(text).rpartition(".")[2], within)
    if len(named) == 1:
        said = f"There is no symbol {text[:200]!r}. The only one with that last name is shown."
        return [f"{named[0].file.path}:{named[0].symbol.line}-{named[0].symbol.end_line}"], said
    return (
        [],
        f"{text[:200]!r} is no symbol, but {len(places):,} lines have it. Use `explore`." if places else "",
    )
