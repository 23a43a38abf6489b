"""Works out what the index holds about a file's text: its facts, chunks and terms.

The result is cached by content. So it may depend on the path only in the ways that `kind_of` lists.
"""

import functools
import operator
import zlib
from array import array
from collections import Counter
from collections.abc import Iterable
from itertools import chain

import msgspec

from palace.index.blobs import pack
from palace.index.chunk_terms import ChunkTerms
from palace.index.postings import Field, capped, in_field, keys_of
from palace.index.roles import signs_of
from palace.index.scan.masked_facts import mask_facts
from palace.index.scan.records import Analysis, Exports, IndexedFile, Job
from palace.index.words import checksums
from palace.workspace.files.reading import Source
from palace.workspace.secrets.masking import secret_spans
from palace.workspace.secrets.names import text_kind_of
from palace_scanners.chains import is_plain, last_name
from palace_scanners.facts import BASE, NO_SYMBOL, FileFacts, Symbol
from palace_scanners.language import Language
from palace_scanners.languages import TEXT, language_of
from palace_scanners.scanner import searchable_chunks
from palace_scanners.terms import split_words, word_terms

MAX_CACHED_WORDS = 150_000
_encode = msgspec.msgpack.Encoder().encode


class _Keys(dict[bytes, tuple[int, ...]]):
    """The keys of a word's terms. Most words repeat, so most of the work is a dictionary look-up."""

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        keys = self[word] = tuple(map(zlib.crc32, map(str.encode, word_terms(word))))
        return keys


_keys = _Keys()


def body_keys(text: str) -> list[int]:
    """Return the key of each of a text's terms, as `keys_of(Field.BODY, terms_of(text))` would."""
    words = split_words(text.encode("utf-8", "replace"))
    # Quicker than `chain`, which makes an iterator for every word.
    return functools.reduce(operator.iadd, map(_keys.__getitem__, words), [])


def kind_of(job: Job) -> str:
    """Return all that an analysis learns from a file's path: its suffixes, language and kind of text."""
    suffixes = job.path.rpartition("/")[2].partition(".")[1:]
    return repr((suffixes, job.language, language_of(job.path).name, text_kind_of("", job.path)))


def analyse(job: Job, source: Source, language: Language, facts: FileFacts) -> Analysis:
    if len(_keys) > MAX_CACHED_WORDS:
        _keys.clear()
    secrets = secret_spans(source.text, job.path)
    mask_facts(facts, source.text, secrets)
    symbols, references = facts.symbols, facts.references
    lines, chunks = searchable_chunks(language, source.text, symbols)
    chunk_keys = [body_keys("\n".join(lines[chunk.start_line - 1 : chunk.end_line])) for chunk in chunks]
    counts = Counter(chain.from_iterable(chunk_keys))
    body_length = sum(map(len, chunk_keys))
    for chunk, keys in zip(chunks, chunk_keys, strict=True):
        if chunk.symbol != NO_SYMBOL:
            keys += body_keys(symbols[chunk.symbol].qualified) * 2

    language = TEXT if job.failure else language  # so that no answer runs its grammar
    exports = _exports(symbols) if language.shares_names else Exports([], [])
    name_keys = body_keys(" ".join([symbol.name for symbol in symbols]))
    counts.update(
        chain(in_field(Field.NAMES, name_keys), _defined_keys(symbols, exports), _reference_keys(facts))
    )
    # Mentioning a name that the file exports itself never links it to another.
    mentions = sorted(set(facts.mentions) - exports.unowned()) if facts.mentions else []
    file = IndexedFile(
        hash=source.hash,
        encoding=source.encoding,
        signs=int(signs_of(job.path, source.text, language, facts)),
        body_length=body_length,
        path_length=0,
        names_length=len(name_keys),
        language=language.name,
        package=facts.package,
        line_count=len(lines) - (source.text[-1:] in ("", "\n")),
        symbol_count=len(symbols),
        reference_count=len(facts.imports)
        + len(references.calls)
        + sum(b.name[0] == BASE for b in references.bindings),
        chunk_count=len(chunks),
        chunks_length=sum(map(len, chunk_keys)),
        doc=facts.doc,
        names="\n".join([symbol.qualified for symbol in symbols]).lower(),
        imports=_encode(facts.imports) if facts.imports else b"",
        symbols=pack(symbols),
        chunks=pack(ChunkTerms.build(chunks, chunk_keys)),
        exports=pack(exports) if language.shares_names else b"",
        mentions=pack(mentions) if language.shares_names else b"",
        references=pack(references),
        words=checksums(source.text),
        secrets=_encode(secrets) if secrets else b"",
        partly_parsed=facts.partly_parsed,
        failure=job.failure,
    )
    return Analysis(file, array("I", [*counts]).tobytes(), capped(counts.values()))


def _defined_keys(symbols: list[Symbol], exports: Exports) -> Iterable[int]:
    names = {symbol.name.lower() for symbol in symbols}
    names.update([".".join(symbol.qualified.lower().split(".")[-2:]) for symbol in symbols])
    names.update([f"{symbols[s.parent].name}.{s.name}".lower() for s in symbols if s.parent != NO_SYMBOL])
    return keys_of(Field.DEFINES, names) + keys_of(Field.DEFINES, map(str.lower, exports.names)) * 2


def _reference_keys(facts: FileFacts) -> Iterable[int]:
    references = facts.references
    called = {last_name(chain) for chain in {call.chain for call in references.calls}}
    called.update(last_name(binding.chain) for binding in references.bindings if binding.name[0] == BASE)
    renamed = {imported.name for imported in facts.imports if imported.alias}
    renamed.update(last_name(b.chain) for b in references.bindings if b.scope == 0 and is_plain(b.chain))
    return keys_of(Field.CALLS, called) + keys_of(Field.RENAMES, renamed)


def _exports(symbols: list[Symbol]) -> Exports:
    outermost = (s for s in symbols if s.parent == NO_SYMBOL or symbols[s.parent].kind == "module")
    qualified = {
        s.qualified if s.parent == NO_SYMBOL or s.kind in ("method", "constructor") else s.name
        for s in outermost
        if s.kind != "module" and not s.private
    }
    parts = [name.rpartition(".") for name in sorted(qualified)]
    return Exports([name for _, _, name in parts], [owner for owner, _, _ in parts])
