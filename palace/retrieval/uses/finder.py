"""Accounts for every line on which a name stands: as its definition, a use, another meaning, or text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from palace.index.roles import Role, role_by_name
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.syntax import Code
from palace.retrieval.links.names import Provided
from palace.retrieval.links.requests import requests_to
from palace.retrieval.uses.meaning import Meaning, Verdict
from palace.retrieval.uses.occurrences import Occurrence, Occurrences
from palace.retrieval.uses.target import Target, target_of
from palace.workspace.files.decoding import cached_encoding, decode_as
from palace.workspace.files.reading import SkipReason
from palace.workspace.files.safe_io import open_inside
from palace_outputs.documents.code.uses import UseKind
from palace_scanners.formats import format_of
from palace_scanners.languages import BY_NAME

MAX_SKIPPED_BYTES = 32 * 1024 * 1024
_SAMPLE_BYTES = 8000
_TEXT_THAT_IS_SKIPPED = (
    SkipReason.MINIFIED,
    SkipReason.TOO_LARGE,
    SkipReason.PARSE_TIMEOUT,
)
NEVER_READ = (
    SkipReason.SECRET,
    SkipReason.DO_NOT_TOUCH,
    SkipReason.EXCLUDED,
    SkipReason.UNREADABLE,
    SkipReason.READ_ERROR,
    SkipReason.BAD_NAME,
)


class Use(NamedTuple):
    file: FileEntry
    line: int
    kind: UseKind
    resolved: bool


@dataclass
class Usage:
    uses: list[Use] = field(default_factory=list)
    """One for each line: source first, and in each kind of file the resolved ones first."""
    other_lines: dict[str, set[int]] = field(default_factory=dict)
    """By path, the lines on which the word means something else."""
    text_lines: dict[str, set[int]] = field(default_factory=dict)
    """By path, the lines that have the word only outside code."""
    unsearched: int = 0
    """Files that may not or could not be read."""

    @property
    def others(self) -> int:
        return sum(map(len, self.other_lines.values()))

    @property
    def in_text(self) -> Counter[str]:
        return Counter({path: len(lines) for path, lines in self.text_lines.items()})


def find_uses(
    index: Index, graph: Graph, definition: Definition, keep: Callable[[FileEntry], bool] | None = None
) -> Usage:
    return uses_of_target(index, graph, target_of(graph, definition), keep)


def uses_of_target(
    index: Index, graph: Graph, target: Target, keep: Callable[[FileEntry], bool] | None = None
) -> Usage:
    """The target may be a definition that is gone, even with its file."""
    finder, usage = _Finder(index, graph, target), Usage()
    words = [target.name, *sorted(target.aliases), *target.other_spellings]
    holding: dict[FileEntry, list[str]] = {}
    for word in words:
        for file in index.files_with_words(word):
            if keep is None or keep(file):
                holding.setdefault(file, []).append(word)
    for file, held in holding.items():
        finder.account_for(file, held, usage)
    _count_in_skipped(index, target.name, keep, usage)
    _add_requests(index, target.definition, keep, usage)
    usage.uses.sort(key=lambda use: (use.file.role, not use.resolved, use.file.path, use.line))
    return usage


def _add_requests(
    index: Index, handler: Definition, keep: Callable[[FileEntry], bool] | None, usage: Usage
) -> None:
    """A request for one of a handler's routes is a call of it, although the line need not hold its name."""
    listed = {(use.file, use.line) for use in usage.uses}
    for file, line, _, resolved in requests_to(index, handler):
        if (file, line) not in listed and (keep is None or keep(file)):
            listed.add((file, line))
            usage.uses.append(Use(file, line, "call", resolved))
            for counted in (usage.text_lines, usage.other_lines):
                if lines := counted.pop(file.path, set()) - {line}:
                    counted[file.path] = lines


def uses_of_provided(index: Index, provided: Provided, keep: Callable[[FileEntry], bool] | None) -> Usage:
    """The uses of a name that is no symbol, such as a template's or a message's."""
    kept = (each for each in provided.mentions if keep is None or keep(each.file))
    uses = [Use(file, line, "value", resolved) for file, line, resolved in kept]
    uses.sort(key=lambda use: (use.file.role, not use.resolved, use.file.path, use.line))
    unread = [
        reason for reason in index.summary.skipped.values() if reason in (*NEVER_READ, *_TEXT_THAT_IS_SKIPPED)
    ]
    return Usage(uses, unsearched=len(unread) + len(index.excluded))


class _Finder:
    def __init__(self, index: Index, graph: Graph, target: Target) -> None:
        self._index, self._graph, self._target = index, graph, target
        self._meaning = Meaning(graph, target)
        file = target.definition.file
        is_indexed = file.id in index.catalog.by_id
        language = BY_NAME[index.details(file).language] if is_indexed else index.language_of(file.path)
        self._family, self._is_schema = language.family, language.is_schema

    def account_for(self, file: FileEntry, words: list[str], usage: Usage) -> None:
        """Each line counts once, as the most that any occurrence on it is."""
        target, text = self._target, self._index.unmasked_text(file)
        found: dict[int, list[Occurrence]] = {}
        in_text: set[int] = set()
        for word in words:
            for line, occurrence in self._occurrences(file, text, word):
                is_alias = word != target.name
                if occurrence is None and word not in target.aliases:
                    in_text.add(line)
                elif occurrence and (not is_alias or occurrence.verdict >= self._needed_by(word)):
                    found.setdefault(line, []).append(occurrence)
        for line, occurrences in found.items():
            is_definition = file == target.definition.file and line == target.definition.symbol.line
            uses = [each for each in occurrences if each.kind and each.verdict]
            best = max(uses, key=lambda each: each.verdict, default=None)
            if is_definition or any(each.kind is None for each in occurrences):
                continue
            if best and best.kind:
                usage.uses.append(Use(file, line, best.kind, best.verdict == Verdict.RESOLVED))
            else:
                usage.other_lines.setdefault(file.path, set()).add(line)
        if file == target.definition.file:
            in_text.discard(target.definition.symbol.line)
        if lines := in_text - found.keys():
            usage.text_lines[file.path] = lines

    def _needed_by(self, alias: str) -> Verdict:
        """An alias is any word that someone chose, so it must be shown to be one. An accessor needn't."""
        is_implied = self._target.is_member or self._target.is_component or self._is_schema
        return Verdict.POSSIBLE if is_implied else Verdict.RESOLVED

    def _occurrences(self, file: FileEntry, text: str, word: str) -> Iterator[tuple[int, Occurrence | None]]:
        language, target = BY_NAME[self._index.details(file).language], self._target
        whole = text.encode("utf-8", "replace")
        places = list(_places(whole, word))
        is_spelling = word != target.name and word not in target.aliases
        if not places:
            return
        if self._is_schema:
            # Nothing but the name joins a schema to code, and a query is often a string.
            may_use = bool(language.grammar or language.is_schema or _is_code(file)) and not is_spelling
            for _, _, line in places:
                yield line, Occurrence(line, Verdict.POSSIBLE, "value") if may_use else None
            return
        if not language.grammar or language.family != self._family:
            # Code without a grammar can't be ruled out. Another language can only share the name as data.
            may_use = (
                not language.grammar
                and file.role in (Role.SOURCE, Role.TEST)
                and _is_code(file)
                and word == target.name
            )
            yield from (
                (line, Occurrence(line, Verdict.POSSIBLE, "value") if may_use else None)
                for _, _, line in places
            )
            return
        reader, scopes = format_of(language), self._graph.resolver.files.scopes(file)
        code = reader.code(text)
        source = whole if code is text else (code or "").encode("utf-8", "replace")
        name = target.name if is_spelling else word
        occurrences = Occurrences(self._graph, target, self._meaning, Code(scopes, source), name)
        counts: Counter[int] = Counter()
        in_code = set()
        for start, end, line in places if source is whole else _places(source, word):
            in_code.add(line)
            if is_spelling:
                yield from [(line, None)] if Code(scopes, source).is_text(start) else ()
            else:
                occurrence = occurrences.at(start, end, line, counts[line])
                counts[line] += occurrence is not None
                yield line, occurrence
        expressions = reader.template_code(whole)
        for start, end, line in (place for place in places if place[2] not in in_code):
            is_tag = whole[start - 1 : start] == b"<" or whole[start - 2 : start] == b"</"
            is_name = (is_tag or not is_spelling) and any(low <= start < high for low, high in expressions)
            if is_name or (reader.has_template and target.is_member):
                yield line, occurrences.in_template(line, is_call=is_tag or whole[end : end + 1] == b"(")
            else:
                yield (
                    line,
                    None if is_spelling or code is not None else Occurrence(line, Verdict.POSSIBLE, "value"),
                )


def _is_code(file: FileEntry) -> bool:
    return role_by_name(file.path.rpartition("/")[2]) == Role.SOURCE


def _places(source: bytes, word: str) -> Iterator[tuple[int, int, int]]:
    """The start, end and line of each whole-word occurrence. As for `grep -w`, a word is ASCII."""
    needle, line, counted = word.encode(), 1, 0
    for found in re.finditer(re.escape(needle) + rb"(?!\w)" * bool(re.match(rb"\w", needle[-1:])), source):
        start = found.start()
        if start == 0 or not re.match(rb"\w\w", source[start - 1 : start + 1]):
            line, counted = line + source.count(b"\n", counted, start), start
            yield start, found.end(), line


def _count_in_skipped(
    index: Index, word: str, keep: Callable[[FileEntry], bool] | None, usage: Usage
) -> None:
    """Minified and very large files are not indexed, but grep would find the word in them."""
    excluded = dict.fromkeys(index.excluded, SkipReason.EXCLUDED)
    for path, reason in (index.summary.skipped | excluded).items():
        if reason not in NEVER_READ and reason not in _TEXT_THAT_IS_SKIPPED:
            continue
        if keep and not keep(FileEntry(-1, path, 0, role_by_name(path), 0, 0, 0)):
            continue
        data = None if reason in NEVER_READ else _skipped_text(index.workspace.root, path)
        usage.unsearched += data is None or len(data) >= MAX_SKIPPED_BYTES
        if lines := {line for _, _, line in _places(data or b"", word)}:
            usage.text_lines[path] = lines


def _skipped_text(root: Path, path: str) -> bytes | None:
    """Text in which ASCII is itself. It is empty for binary data, and None if the file can't be read."""
    with suppress(OSError), open_inside(root, path) as file:
        start = file.read(_SAMPLE_BYTES)
        if b"\0" not in start:
            return start + file.read(MAX_SKIPPED_BYTES)
        if not (encoding := cached_encoding(start, root)):
            return b""
        data = start + file.read(MAX_SKIPPED_BYTES)
        return decode_as(data, encoding).encode() if len(data) < MAX_SKIPPED_BYTES else None
    return None
