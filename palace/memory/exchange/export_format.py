"""Memory as JSON Lines: a header, then a line for each record, earlier version and link."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.records import Link, Record
from palace.memory.storage.merging import Contents
from palace.version import __version__
from palace.workspace.clock import instant, timestamp

KIND = "palace/memory-export"
VERSION = 1

Space = Literal["project", "personal"]
_LARGEST_INTEGER = 2**63 - 1
_TIMES = ("created_at", "updated_at", "used_at", "valid_from", "valid_to")


class _Header(msgspec.Struct, rename="camel", kw_only=True):
    kind: str
    schema_version: int
    generator_version: str = ""
    exported_at: str = ""
    line_count: int | None = None
    """How many lines follow the header. A file that was cut short has fewer."""


class _Line(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    space: Space
    record: Record | None = None
    revision: Record | None = None
    link: Link | None = None


def export_lines(spaces: dict[Space, Contents]) -> Iterator[bytes]:
    count = sum(len(each.records) + len(each.revisions) + len(each.links) for each in spaces.values())
    encode = msgspec.json.Encoder().encode
    yield encode(
        _Header(
            kind=KIND,
            schema_version=VERSION,
            generator_version=__version__,
            exported_at=timestamp(),
            line_count=count,
        )
    )
    for space, contents in spaces.items():
        yield from (encode(_Line(space, record=replace(r, space=space))) for r in contents.records)
        yield from (encode(_Line(space, revision=replace(r, space=space))) for r in contents.revisions)
        yield from (encode(_Line(space, link=link)) for link in contents.links)


def read_export(text: str) -> dict[Space, Contents]:
    """Parse an export into the contents of each space. One bad line fails the whole file."""
    # Not `splitlines`: JSON strings may hold U+2028 and its like unescaped.
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    header = _header(lines[0][1] if lines else "")
    spaces: dict[Space, Contents] = {}
    seen: dict[tuple[Space, str], int] = {}
    revised: dict[tuple[Space, str], int] = {}
    for number, source in lines[1:]:
        try:
            line = msgspec.json.decode(source, type=_Line)
            _take(line, spaces.setdefault(line.space, Contents()))
            if line.record and (first := seen.setdefault((line.space, line.record.id), number)) != number:
                raise ValueError(f"line {first} has the same id")
        except (msgspec.MsgspecError, ValueError, OverflowError, RecursionError) as error:
            raise PalaceError(
                f"line {number} is not valid: {error}. Mend that line, or export again."
            ) from error
        except PalaceError as error:
            raise PalaceError(f"line {number} is not valid: {error}") from error
        if line.revision:
            revised[line.space, line.revision.id] = number
    if header.line_count not in (None, len(lines) - 1):
        raise PalaceError(
            f"its header promises {header.line_count:,} lines after it, and there are {len(lines) - 1:,}. "
            "Export again; or, if you edited it, take lineCount out of the header."
        )
    if orphans := [number for key, number in revised.items() if key not in seen]:
        raise PalaceError(f"line {orphans[0]} is a revision of a record that isn't in the file. Remove it.")
    return spaces


def _header(line: str) -> _Header:
    try:
        header = msgspec.json.decode(line, type=_Header)
    except (msgspec.MsgspecError, RecursionError) as error:
        if line.strip() in ("{", "[") or line.startswith("[{"):
            raise PalaceError(
                "it is not JSON Lines. Put each object on one line, with no list around them."
            ) from error
        if KIND in line:
            raise PalaceError(
                f"its header is not valid: {error}. Mend that line, or export again."
            ) from error
        header = None
    if header is None or header.kind != KIND:
        raise PalaceError(
            "line 1 is not an export's header. "
            "Give a file from `palace export`, or a Go Mind Palace memory.db."
        )
    if header.schema_version > VERSION:
        raise PalaceError(
            f"it is in export format {header.schema_version}, and this Palace knows up to {VERSION}. "
            "Upgrade Palace."
        )
    return header


def _take(line: _Line, contents: Contents) -> None:
    match line.record, line.revision, line.link:
        case Record() as record, None, None:
            contents.records.append(_checked(record))
        case None, Record() as revision, None:
            contents.revisions.append(_checked(revision))
        case None, None, Link() as link:
            if any(not -_LARGEST_INTEGER - 1 <= clue <= _LARGEST_INTEGER for clue in link.clues):
                raise ValueError("a clue is out of range")
            contents.links.append(link)
        case _:
            raise ValueError("it must hold exactly one of record, revision and link")


def _checked(record: Record) -> Record:
    if not record.id or record.id != record.id.strip() or not record.kind:
        raise ValueError("the id and the kind can't be empty, nor the id have spaces around it")
    if not 0 <= record.confidence <= 1:
        raise ValueError("confidence must be from 0 to 1")
    if not 0 < record.version < _LARGEST_INTEGER:
        raise ValueError("the version is out of range")
    times = {name: time for name in _TIMES if (time := getattr(record, name)) is not None}
    return replace(record, **{name: instant(time) for name, time in times.items()})
