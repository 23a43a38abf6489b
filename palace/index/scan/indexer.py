"""One file becomes a record and postings. This runs in a worker process."""

import functools
import operator
import zlib
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import msgspec

from palace.index.postings import ChunkTerms, Field, PostingsBuilder, keys_of
from palace.index.roles import signs_of
from palace.index.scan.masked_facts import mask_facts
from palace.index.scan.records import IndexedFile, Job, Outcome, ParseFailure, SkippedFile
from palace.index.words import checksums
from palace.workspace.files.decoding import cached_encoding
from palace.workspace.files.reading import SkipReason, Source, read_source
from palace.workspace.secrets.masking import secret_spans
from palace_scanners.chains import is_plain, last_name
from palace_scanners.facts import BASE, NO_SYMBOL, FileFacts, Symbol
from palace_scanners.formats import format_of
from palace_scanners.language import Language
from palace_scanners.languages import TEXT, language_of
from palace_scanners.scanner import scan_text, searchable_chunks
from palace_scanners.terms import cached_word_terms, split_words

MAX_CACHED_WORDS = 150_000
_encode = msgspec.msgpack.Encoder().encode


class _Keys(dict[bytes, tuple[int, ...]]):
    """The keys of a word's terms. Most words repeat, so most of the work is a dictionary look-up."""

    def __init__(self, field: Field) -> None:
        self._field = field

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        if len(self) > MAX_CACHED_WORDS:
            self.clear()
        keys = self[word] = tuple(keys_of(self._field, cached_word_terms(word)))
        return keys

    def of(self, text: str) -> list[int]:
        words = split_words(text.encode("utf-8", "replace"))
        # Quicker than `chain`, which makes an iterator for every word.
        return functools.reduce(operator.iadd, map(self.__getitem__, words), [])


_body, _path, _names = _Keys(Field.BODY), _Keys(Field.PATH), _Keys(Field.NAMES)


def index_file(root: Path, job: Job, postings: PostingsBuilder) -> Outcome:
    # The index stores the encoding, so the cache of encodings need not.
    source = read_source(root, job.path, functools.partial(cached_encoding, root=root, remember=False))
    if isinstance(source, SkipReason):
        return SkippedFile(source)
    language = language_of(job.path, source.text, job.language)
    if job.is_trial:
        format_of(language).facts(language, job.path, "a\n")
        return SkippedFile(SkipReason.PARSE_CRASH)
    if not job.failure:
        try:
            return _index(job, source, *scan_text(job.path, source.text, job.language), postings)
        except Exception as error:
            job = job._replace(failure=_failure_of(error))
    return _index(job, source, language, FileFacts(), postings)


def _failure_of(error: Exception) -> ParseFailure:
    if isinstance(error, MemoryError):
        return ParseFailure("The parser ran out of memory.", may_pass=True)
    if isinstance(error, OSError | ImportError):
        return ParseFailure(str(error), may_pass=True)
    return ParseFailure(SkipReason.PARSE_CRASH.value)


def _index(
    job: Job, source: Source, language: Language, facts: FileFacts, postings: PostingsBuilder
) -> IndexedFile:
    path = job.path
    secrets = secret_spans(source.text, path)
    mask_facts(facts, source.text, secrets)
    references = facts.references
    lines, chunks = searchable_chunks(language, source.text, facts.symbols)
    chunk_keys = [_body.of("\n".join(lines[chunk.start_line - 1 : chunk.end_line])) for chunk in chunks]
    counts = Counter(chain.from_iterable(chunk_keys))
    body_length = sum(map(len, chunk_keys))

    stem_keys = _body.of(path.rpartition("/")[2].partition(".")[0])
    for chunk, keys in zip(chunks, chunk_keys, strict=True):
        keys += stem_keys
        if chunk.symbol != NO_SYMBOL:
            keys += _body.of(facts.symbols[chunk.symbol].qualified) * 2
    path_keys = _path.of(path)
    name_keys = _names.of(" ".join(symbol.name for symbol in facts.symbols))
    counts.update(chain(path_keys, name_keys, _defined_keys(facts.symbols), _reference_keys(facts)))
    language = TEXT if job.failure else language  # so that no answer runs its grammar
    indexed = IndexedFile(
        hash=source.hash,
        encoding=source.encoding,
        signs=int(signs_of(path, source.text, language, facts)),
        body_length=body_length,
        path_length=len(path_keys),
        names_length=len(name_keys),
        language=language.name,
        package=facts.package,
        exports="\n".join(_exports(facts.symbols)) if language.shares_names else "",
        line_count=len(lines) - (source.text[-1:] in ("", "\n")),
        symbol_count=len(facts.symbols),
        reference_count=len(facts.imports)
        + len(references.calls)
        + sum(b.name[0] == BASE for b in references.bindings),
        chunk_count=len(chunks),
        chunks_length=sum(map(len, chunk_keys)),
        doc=facts.doc,
        names="\n".join(symbol.qualified for symbol in facts.symbols).lower(),
        imports=_encode(facts.imports),
        symbols=_encode(facts.symbols),
        chunks=_encode(ChunkTerms.build(chunks, chunk_keys)),
        mentions="\n".join(facts.mentions),
        references=zlib.compress(_encode(references), 1),
        words=checksums(source.text),
        secrets=_encode(secrets) if secrets else b"",
        partly_parsed=facts.partly_parsed,
        failure=job.failure,
    )
    postings.add(job.file_id, counts)  # last, so that a failure leaves none behind
    return indexed


def _defined_keys(symbols: list[Symbol]) -> Iterable[int]:
    names = {symbol.name.lower() for symbol in symbols}
    names.update(".".join(symbol.qualified.lower().split(".")[-2:]) for symbol in symbols)
    names.update(f"{symbols[s.parent].name}.{s.name}".lower() for s in symbols if s.parent != NO_SYMBOL)
    return keys_of(Field.DEFINES, names)


def _reference_keys(facts: FileFacts) -> Iterable[int]:
    references = facts.references
    called = {last_name(chain) for chain in {call.chain for call in references.calls}}
    called.update(last_name(binding.chain) for binding in references.bindings if binding.name[0] == BASE)
    renamed = {imported.name for imported in facts.imports if imported.alias}
    renamed.update(last_name(b.chain) for b in references.bindings if b.scope == 0 and is_plain(b.chain))
    return keys_of(Field.CALLS, called) + keys_of(Field.RENAMES, renamed)


def _exports(symbols: list[Symbol]) -> list[str]:
    outermost = (s for s in symbols if s.parent == NO_SYMBOL or symbols[s.parent].kind == "module")
    return sorted(
        {
            s.qualified if s.parent == NO_SYMBOL or s.kind in ("method", "constructor") else s.name
            for s in outermost
            if s.kind != "module" and not s.private
        }
    )
