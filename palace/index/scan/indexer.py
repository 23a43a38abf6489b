"""One file becomes a record and postings. This runs in a worker process."""

import functools
import hashlib
from collections import Counter
from pathlib import Path

import msgspec

from palace.index.chunk_terms import stem_of
from palace.index.postings import Field, PostingsBuilder, capped, in_field
from palace.index.scan.analysis import analyse, body_keys, kind_of
from palace.index.scan.parse_cache import ParseCache
from palace.index.scan.records import Analysis, Job, Outcome, ParseFailure, SkippedFile
from palace.workspace.files.decoding import cached_encoding
from palace.workspace.files.reading import SkipReason, read_bytes, source_of
from palace_scanners.facts import FileFacts
from palace_scanners.formats import format_of
from palace_scanners.languages import language_of
from palace_scanners.scanner import scan_text


def index_file(root: Path, job: Job, cache: ParseCache, postings: PostingsBuilder) -> Outcome:
    data = read_bytes(root, job.path)
    if isinstance(data, SkipReason):
        return SkippedFile(data)
    content_hash = hashlib.sha256(data).hexdigest()
    key = cache.key(content_hash, kind_of(job))
    found = cache.get(key) if job.may_reuse and not job.is_trial else None
    if found is None:
        found = _analyse(root, job, data, content_hash)
        # A failure may be the machine's, so it is never shared.
        if not job.is_trial and not (isinstance(found, Analysis) and found.file.failure):
            cache.put(key, found)
    if isinstance(found, SkippedFile):
        return found
    path_keys = Counter(in_field(Field.PATH, body_keys(job.path)))
    postings.add(job.file_id, memoryview(found.keys).cast("I"), found.counts)
    postings.add(job.file_id, path_keys, capped(path_keys.values()))
    chunks_length = found.file.chunks_length + found.file.chunk_count * len(body_keys(stem_of(job.path)))
    return msgspec.structs.replace(found.file, path_length=path_keys.total(), chunks_length=chunks_length)


def _analyse(root: Path, job: Job, data: bytes, content_hash: str) -> Analysis | SkippedFile:
    # The index stores the encoding, so the cache of encodings need not.
    source = source_of(job.path, data, functools.partial(cached_encoding, root=root, remember=False))
    if isinstance(source, SkipReason):
        return SkippedFile(source, content_hash)
    language = language_of(job.path, source.text, job.language)
    if job.is_trial:
        format_of(language).facts(language, job.path, "a\n")
        return SkippedFile(SkipReason.PARSE_CRASH)
    if not job.failure:
        try:
            return analyse(job, source, *scan_text(job.path, source.text, job.language))
        except Exception as error:
            job = job._replace(failure=_failure_of(error))
    return analyse(job, source, language, FileFacts())


def _failure_of(error: Exception) -> ParseFailure:
    if isinstance(error, MemoryError):
        return ParseFailure("The parser ran out of memory.", may_pass=True)
    if isinstance(error, OSError | ImportError):
        return ParseFailure(str(error), may_pass=True)
    return ParseFailure(SkipReason.PARSE_CRASH.value)
