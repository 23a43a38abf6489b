"""Parses a team note's file, tolerating the ways that people type one, and writes a record into it."""

import posixpath
import re
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import msgspec

from palace.errors import PalaceError
from palace.memory.admission import MAX_CHARACTERS
from palace.memory.markdown.front_matter import FrontMatter
from palace.memory.meta import NoteMeta
from palace.memory.records import NOTE_KINDS, RETIRED, Link, Record, scope_key

STATUSES = sorted({"active", "exploring", "implemented", *RETIRED})

_META_WITH_OWN_KEY = ("tags", "rationale", "symbol", "source")
_FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_CURLY_QUOTED = re.compile("\\A[\u201c\u201e\u2018]([^\u201c\u201d\u2018]*)[\u201d\u201c\u2019]\\Z")
_ID = re.compile(r"[\w.:-]{1,80}")


class AnchorEntry(NamedTuple):
    path: str
    symbol: str = ""
    hash: str = ""


@dataclass(kw_only=True)
class NoteFile:
    """Each field but the body is a key of the front matter, in the order of writing."""

    id: str = ""
    kind: str = "learning"
    scope: str = "palace"
    anchor: list[AnchorEntry] = field(default_factory=list)
    confidence: float = 0.5
    status: str = "active"
    tags: list[str] = field(default_factory=list)
    rationale: str = ""
    meta: dict[str, Any] = field(default_factory=dict)
    """Whatever else Palace has recorded, such as a decision's outcome."""
    body: str

    @classmethod
    def of(cls, record: Record, anchors: list[Link]) -> "NoteFile":
        return cls(
            id=record.id,
            kind=record.kind,
            scope=record.scope,
            anchor=[AnchorEntry(link.target, link.symbol, link.hash) for link in anchors],
            confidence=round(record.confidence, 4),
            status=record.status,
            tags=NoteMeta.of(record).tags,
            rationale=NoteMeta.of(record).rationale,
            meta=dict(sorted(NoteMeta.revised(record, *_META_WITH_OWN_KEY).items())),
            body=record.body,
        )


def parse(text: str) -> NoteFile:
    if _CONFLICT.search(_FENCED.sub("", text)):
        raise PalaceError("it holds merge-conflict markers. Resolve the conflict")
    front = FrontMatter(text)
    if not front.body:
        raise PalaceError("it has no text. Write the note below the front matter")
    if len(front.body) > MAX_CHARACTERS:
        raise PalaceError(f"it has over {MAX_CHARACTERS:,} characters. Split it")
    if (note_id := _text(front, "id")) and not _ID.fullmatch(note_id):
        raise PalaceError("its id may hold only up to 80 letters, digits and . : _ -. Change or remove it")
    scope, anchor = _scope_and_anchor(_text(front, "scope"), front.get("anchor"))
    return NoteFile(
        id=note_id,
        kind=_choice(front, "kind", list(NOTE_KINDS), "learning"),
        scope=scope,
        anchor=anchor,
        confidence=_confidence(_text(front, "confidence")),
        status=_choice(front, "status", STATUSES, "active"),
        tags=_tags(front.get("tags")),
        rationale=_text(front, "rationale"),
        meta=_meta(front.typed("meta") or {}),
        body=front.body,
    )


def render(note: NoteFile, old_text: str = "", shown: NoteFile | None = None) -> str:
    """The text of a note's file, made by editing `old_text`.

    Only the fields that differ from `shown`, the note as the caller last saw it, are rewritten. A secret that
    was masked in `shown` therefore stays as it is in the file.
    """
    anchors = [{key: value for key, value in place._asdict().items() if value} for place in note.anchor]
    values = {key.name: getattr(note, key.name) or None for key in fields(note) if key.name != "body"} | {
        "scope": "file"
        if note.anchor and note.scope == scope_key("file", note.anchor[0].path)
        else note.scope,
        "anchor": anchors[0] if len(anchors) == 1 else anchors or None,
        "confidence": note.confidence,
        "status": None if note.status == "active" else note.status,
    }
    changes = {
        key: value for key, value in values.items() if not shown or getattr(shown, key) != getattr(note, key)
    }
    front = FrontMatter(old_text)
    if front.get("id") != note.id:
        # Writing the id into the file lets it survive a later rename of the file.
        changes = {"id": note.id} | changes
    if "anchor" in changes:
        changes["scope"] = values["scope"]
    return front.rewritten(changes, front.body if shown and shown.body == note.body else note.body)


def _text(front: FrontMatter, key: str) -> str:
    if not isinstance(value := front.get(key), str):
        raise PalaceError(f"its {key} must be one piece of text. Put it in quotes")
    return value.strip() if key == "rationale" else _unquoted(value)


def _unquoted(name: str) -> str:
    """An editor may curl the quotes around a value, and YAML then takes them as part of it."""
    return _CURLY_QUOTED.sub(r"\1", name.strip())


def _choice(front: FrontMatter, key: str, choices: list[str], default: str) -> str:
    if (value := _text(front, key).lower() or default) not in choices:
        raise PalaceError(f"its {key} is {value[:40]!r}. Use one of {', '.join(choices)}")
    return value


def _confidence(text: str) -> float:
    number = re.fullmatch(r"(\d*[.,]?\d+)\s*(%?)", text or "0.5")
    if not number or (value := float(number[1].replace(",", ".")) / (100 if number[2] else 1)) > 1:
        raise PalaceError(f"its confidence is {text[:40]!r}. Give a number from 0 to 1")
    return value


def _tags(value: object) -> list[str]:
    tags = _unquoted(value).split(",") if isinstance(value, str) else value
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        raise PalaceError("its tags must be a list of words, such as [billing, tax]")
    return list(dict.fromkeys(filter(None, map(_unquoted, tags))))


def _meta(value: object) -> dict[str, Any]:
    try:
        return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])
    except (msgspec.MsgspecError, TypeError, ValueError) as error:
        raise PalaceError("its meta must be a set of `key: value` lines") from error


def _scope_and_anchor(scope: str, anchor: object) -> tuple[str, list[AnchorEntry]]:
    places = [_place(item) for item in (anchor if isinstance(anchor, list) else [anchor]) if item]
    level, _, name = (part.strip() for part in scope.partition(":"))
    level = level.lower() or ("file" if places else "palace")
    if level == "file" and (name or places):
        places = places or [_place(name)]
        return scope_key(level, _place(name).path if name else places[0].path), places
    if (level == "room" and name) or (level in ("palace", "project") and not name):
        return scope_key("room", name) if name else "palace", places
    raise PalaceError(f"its scope is {scope[:40]!r}. Use palace, room:NAME, or file with an anchor")


def _place(value: object) -> AnchorEntry:
    parts = {"path": value} if isinstance(value, str) else value
    if not isinstance(parts, dict) or not all(
        isinstance(parts.get(key, ""), str) for key in AnchorEntry._fields
    ):
        raise PalaceError("its anchor must be `path`, `path::symbol`, or the keys path, symbol and hash")
    spelling, _, symbol = _unquoted(parts.get("path", "")).partition("::")
    path = posixpath.normpath(spelling.strip().replace("\\", "/"))
    if path.split("/")[0] in ("", ".", "..") or re.search(r"^\w:/|\0", path):
        raise PalaceError(f"its anchor is {spelling[:80]!r}. Give a file's path from the project's root")
    return AnchorEntry(path, _unquoted(parts.get("symbol") or symbol), _unquoted(parts.get("hash", "")))
