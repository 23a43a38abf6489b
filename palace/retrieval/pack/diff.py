"""The definitions in other files that a diff's new lines call."""

from collections.abc import Mapping

from palace.index.roles import Role
from palace.retrieval.pack.shortlist import FileChunk, chunks_in
from palace.retrieval.review.comparison import Comparison
from palace.retrieval.search.candidates import Candidates
from palace_scanners.chains import last_name
from palace_scanners.terms import split_words


def called_definitions(candidates: Candidates, comparisons: Mapping[str, Comparison]) -> list[FileChunk]:
    """Those that the edited lines of source files call, in the unchanged files that they import.

    Names that the change brings in come first, and then shorter definitions. A name that the old lines had
    too is only for a reader with a goal, who may edit the code.
    """
    index = candidates.index
    found: list[tuple[bool, int, FileChunk]] = []
    for path, comparison in comparisons.items():
        file = index.catalog.by_path.get(path)
        if not file or file.role != Role.SOURCE:
            continue
        edited = {n for each in comparison.differences for n in each.new}
        called = {last_name(call.chain) for call in index.references(file).calls if call.line - 1 in edited}
        added = _words([comparison.new.lines[n] for n in edited])
        removed = _words([comparison.old.lines[n] for each in comparison.differences for n in each.old])
        unchanged = (f for f in index.imports(file) if f.path not in comparisons and f.role != Role.GENERATED)
        found += [
            (symbol.name.encode() in removed, symbol.end_line - symbol.line, each)
            for imported in (unchanged if called else ())
            for each in chunks_in(candidates, imported)
            if (symbol := each.symbol)
            and symbol.name in called
            and (candidates.query.text or symbol.name.encode() not in removed)
            and each.chunk.start_line <= symbol.line
            and all(part.encode() in added for part in symbol.qualified.split("."))
        ]
    found.sort(key=lambda each: each[:2])
    return list({chunk[:2]: chunk for _, _, chunk in found}.values())


def _words(lines: list[str]) -> set[bytes]:
    return set(split_words("\n".join(lines).encode(errors="replace")))
