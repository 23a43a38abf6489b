"""The messages between a scan and its worker processes."""

from typing import IO, NamedTuple

import msgspec

from palace.workspace.files.reading import SkipReason


class ParseFailure(msgspec.Struct, array_like=True, frozen=True):
    """Why a file is indexed as plain text."""

    reason: str
    may_pass: bool = False
    """The machine failed and not the file, so every scan tries the file again."""


class IndexedFile(msgspec.Struct, array_like=True, tag=True):
    hash: str
    encoding: str
    signs: int
    """The bits of `roles.Sign`."""
    body_length: int
    path_length: int
    names_length: int
    language: str
    package: str
    line_count: int
    symbol_count: int
    reference_count: int
    chunk_count: int
    chunks_length: int
    doc: str
    names: str
    """Qualified names in lower case, one to a line, for finding a symbol by part of its name."""
    imports: bytes
    symbols: bytes
    chunks: bytes
    exports: bytes
    mentions: bytes
    """The words of the code. Like `exports`, it is empty unless the language's files share names."""
    references: bytes
    words: bytes
    secrets: bytes
    """Where the text holds secrets, as encoded spans. It is empty if there are none."""
    partly_parsed: bool
    failure: ParseFailure | None


class SkippedFile(msgspec.Struct, array_like=True, tag=True):
    reason: SkipReason
    hash: str | None = None
    """Kept if the content is the cause, so that the same content is not tried again."""


Outcome = IndexedFile | SkippedFile


class Exports(msgspec.Struct, array_like=True):
    """The names that other files may use without importing this one, and the owner of each, if any."""

    names: list[str]
    owners: list[str]

    def unowned(self) -> set[str]:
        return {name for name, owner in zip(self.names, self.owners, strict=True) if not owner}


class Analysis(msgspec.Struct, array_like=True, tag=True):
    """What a file's content adds to the index. The terms of its path are not counted yet."""

    file: IndexedFile
    keys: bytes
    counts: bytes


class Job(NamedTuple):
    file_id: int
    path: str
    failure: ParseFailure | None = None
    """If parsing has failed already, the file is indexed as text."""
    is_trial: bool = False
    """Parse a stand-in for the file, to learn whether its grammar works at all."""
    language: str = ""
    """The language that the settings give the file, if they give it one."""
    may_reuse: bool = True
    """Whether an earlier analysis of the same content will do."""


def send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(4, "big") + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message, or nothing once the other side has gone."""
    size = int.from_bytes(pipe.read(4), "big")
    data = pipe.read(size)
    return data if len(data) == size else b""
