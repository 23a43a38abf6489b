"""Maps MemPalace's wings, rooms and drawers onto records.

A drawer is a record, and its wing and room are the parts of its path. The project has one wing, which lies in
the shared store. Every other wing is in personal memory.
"""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import unquote

from palace.errors import PalaceError
from palace.memory.memory import Memory
from palace.memory.notes.classification import classify
from palace.memory.records import COPIES, FACT, NOTE_KINDS, PERSONAL, UNSEARCHED_KINDS, Record, Selection
from palace.memory.sessions import handoffs, task_text
from palace.memory.sessions.conversations import CONVERSATION
from palace.memory.storage.store import Store
from palace.workspace.git.remotes import remotes, worktree_names

MAX_NAME = 128
HANDOFF_ROOM = "task-handoff"
PLAIN = "note"
"""The kind of a personal drawer. It is found when asked for, and never offered to other projects unasked."""
DRAWERS = Selection(live=True, not_kinds=(*UNSEARCHED_KINDS, FACT))
_PROJECT = "project"


class WingRoom(NamedTuple):
    wing: str
    room: str


def text_of(drawer: Record) -> str:
    return task_text.text_of(drawer) if drawer.kind == handoffs.HANDOFF else drawer.body


def kind_in(store: Store, record: Record) -> str:
    """The kind that a record gets when it moves to `store`.

    Personal learnings are offered in every project, so a note that leaves its project becomes a plain one. A
    plain note that joins a project is classified by its wording.
    """
    if store.space != PERSONAL:
        return classify(record.body) if record.kind == PLAIN else record.kind
    return PLAIN if record.space != PERSONAL and record.kind in NOTE_KINDS else record.kind


class Wings:
    def __init__(self, memory: Memory) -> None:
        self._workspace = memory.workspace
        self.memory = memory
        self.own = memory.workspace.worktree_name or _PROJECT

    @cached_property
    def _own_names(self) -> set[str]:
        workspace = self._workspace
        names = [_PROJECT, workspace.name, *worktree_names(workspace)]
        return {name.casefold() for name in (*names, *(url.rpartition("/")[2] for url in remotes(workspace)))}

    def is_own(self, wing: str) -> bool:
        return wing == self.own or wing.strip().casefold() in self._own_names

    def wing_room_of(self, space: str, path: str) -> WingRoom:
        first, _, rest = path[1:].partition("/")
        if space == PERSONAL and first != _PROJECT:
            return WingRoom(unquote(first) or PERSONAL, unquote(rest) or "general")
        return (
            WingRoom(self.own, unquote(rest) or "general") if first == _PROJECT else WingRoom(self.own, path)
        )

    def counts(self, wing: str | None = None) -> Counter[WingRoom]:
        counts: Counter[WingRoom] = Counter()
        for store in self._stores(wing):
            for path, count in store.tally("path", DRAWERS).items():
                if self._is_in(place := self.wing_room_of(store.space, path), wing, None):
                    counts[place] += count
        return counts

    def select(self, wing: str | None, room: str | None) -> tuple[list[Store], Selection]:
        stores = self._stores(wing)
        if not (wing or room):
            return stores, DRAWERS
        paths = [
            path
            for store in stores
            for path in store.tally("path", DRAWERS)
            if self._is_in(self.wing_room_of(store.space, path), wing, room)
        ]
        return stores, replace(DRAWERS, paths=paths)

    def searchable(self, wing: str | None, room: str | None) -> tuple[list[Store], Selection]:
        """Transcripts are searched only when their wing is named."""
        stores, selection = self.select(wing, room)
        left_out = () if wing and self._is_transcript(wing) else (CONVERSATION,)
        return stores, replace(selection, not_kinds=(*selection.not_kinds, *left_out))

    def get(self, drawer_id: str) -> Record:
        return self.memory.get(drawer_id, not_kinds=DRAWERS.not_kinds)

    def add(
        self, place: WingRoom, content: str, meta: dict[str, Any], author: str, *, may_repeat: bool = False
    ) -> tuple[Record, bool]:
        """File a drawer, unless the same text is there already. Returns the drawer and whether it is new."""
        store, fields = self._destination(place, content, None)
        fields["meta"] = meta | fields["meta"]
        drawer = Record.new(author=author, **fields)
        with store.transaction():
            same = [] if may_repeat else store.with_body(drawer.body, replace(DRAWERS, path=drawer.path), 20)
            twin = next((other for other in same if text_of(other) == content), None)
            return (twin, False) if twin else (store.add(drawer), True)

    def update(self, drawer: Record, content: str | None, wing: str | None, room: str | None) -> Record:
        old = self.wing_room_of(drawer.space, drawer.path)
        place = WingRoom(wing or old.wing, room or old.room)
        store, fields = self._destination(place, text_of(drawer) if content is None else content, drawer)
        if (self.own if self.is_own(place.wing) else place.wing, place.room) == old:
            if content is None or content == text_of(drawer):
                return drawer
            if drawer.space == COPIES:
                return self.memory.update(drawer, body=content)
            store, fields["path"] = self.memory.store_of(drawer), drawer.path
        return self.memory.move(drawer, store, **fields)

    def _destination(
        self, place: WingRoom, content: str, earlier: Record | None
    ) -> tuple[Store, dict[str, Any]]:
        if not content.strip():
            raise PalaceError("The content is empty. Say what is to be remembered.")
        is_own = self.is_own(place.wing)
        path = f"/{_PROJECT if is_own else _label('wing', place.wing)}/{_label('room', place.room)}"
        store = self.memory.shared if is_own else self.memory.personal
        if place.room.strip() == HANDOFF_ROOM and (task := task_text.handoff_fields(content, earlier)):
            return store, task | {"path": path}
        kind = CONVERSATION if self._is_transcript(place.wing) else classify(content) if is_own else PLAIN
        fields = {"path": path, "body": content, "meta": earlier.meta if earlier else {}}
        if (
            earlier
            and earlier.kind != handoffs.HANDOFF
            and (kind == CONVERSATION) == (earlier.kind == CONVERSATION)
        ):
            return store, fields | {"kind": kind_in(store, earlier)}
        return store, fields | {"kind": kind, "status": "active"}

    def _stores(self, wing: str | None) -> list[Store]:
        if not wing:
            return self.memory.refreshed_stores(personal=True)
        return self.memory.refreshed_stores() if self.is_own(wing) else [self.memory.personal]

    def _is_in(self, place: WingRoom, wing: str | None, room: str | None) -> bool:
        in_wing = not wing or place.wing == (self.own if self.is_own(wing) else wing.strip())
        return in_wing and (not room or place.room == room.strip())

    def _is_transcript(self, wing: str) -> bool:
        return wing.strip().lower().startswith("transcripts") and not self.is_own(wing)


def _label(what: str, name: str) -> str:
    """Escape a wing's or a room's name so that it can be one part of a path."""
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or any(character < " " for character in name):
        raise PalaceError(f"A {what}'s name has 1 to {MAX_NAME} characters, on one line. Choose another.")
    return name.replace("%", "%25").replace("/", "%2F")
