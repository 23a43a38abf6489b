"""Fill a token budget with whole symbols, then with outlines of those that didn't fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.selection import Piece
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import best_window, excerpt_of, join_whole_types, licence_length
from palace.workspace.secrets.masking import mask_secrets
from palace_outputs.document import Document, Excerpt
from palace_outputs.documents.pack import ContextPack, PackedFile, PackedRoom
from palace_outputs.tokens import estimate_tokens

OUTLINE_SHARE = 0.025
MAX_OUTLINE_PER_FILE = 8
LARGEST_SHARE = 0.45
"""Only the best piece may take more of the budget than this."""
WINDOWED_PIECES = 3
"""So many of the best pieces are shown in part when they can't be shown whole."""
WINDOW_SIZES = (40, 15, 5)
MAX_MISSES = 40
"""After this many pieces in a row that don't fit, the budget counts as full."""
NEXT_FILES = 3


@dataclass(frozen=True)
class PackedItem:
    piece: Piece
    content: Excerpt | str
    """Code, or a signature for the outline."""


@dataclass
class Packer:
    candidates: Candidates
    render: Callable[[Document], str]
    describe_file: Callable[[FileEntry], PackedFile]
    describe_room: Callable[[str], PackedRoom]

    def __post_init__(self) -> None:
        self._files: dict[FileEntry, PackedFile] = {}
        self._rooms: dict[str, PackedRoom] = {}
        self._opened: set[FileEntry | str] = set()

    def pack(
        self, frame: ContextPack, pieces: Sequence[Piece], file_order: Sequence[FileEntry]
    ) -> ContextPack:
        """`frame` is the pack with no files in it."""
        self.frame, self._opened = frame, set()
        self._is_json = self.render(frame).startswith("{")
        pieces = list(
            {(piece.file.id, piece.chunk.start_line): piece for piece in reversed(pieces)}.values()
        )[::-1]
        limit = self.frame.budget.max_tokens
        empty = self._assemble([], pieces, file_order, next_files=0)
        if empty.budget.used_tokens > limit:
            needed = empty.budget.used_tokens
            raise PalaceError(
                f"A budget of {limit} tokens is too small: an empty pack takes {needed}. "
                f"Give at least {needed + 200} to leave room for code."
            )
        room = limit - self._assemble([], pieces, file_order).budget.used_tokens
        for_outlines = int(room * OUTLINE_SHARE)
        taken = self._take_code(pieces, [], room - for_outlines)
        # Excerpts that were joined cost less than they did apart, which leaves room for more.
        spare = limit - self._assemble(taken, pieces, file_order).budget.used_tokens
        taken = self._take_code(pieces, taken, spare - for_outlines)
        spare = limit - self._assemble(taken, pieces, file_order).budget.used_tokens
        taken += self._take_outlines(pieces, taken, spare)
        # Costs were estimated piece by piece. Only the whole answer, as written, is proof.
        while (pack := self._assemble(taken, pieces, file_order)).budget.used_tokens > limit:
            if not taken:
                return empty
            excess = pack.budget.used_tokens - limit
            while taken and excess > 0:
                excess -= self._cost(taken.pop().content)
        return pack

    def _take_code(self, pieces: Sequence[Piece], so_far: list[PackedItem], room: int) -> list[PackedItem]:
        taken = list(so_far)
        shown = {id(item.piece) for item in so_far}
        largest = room if so_far else int(room * LARGEST_SHARE)
        misses = 0
        for position, piece in enumerate(pieces):
            if id(piece) in shown:
                continue
            opening = self._opening_cost(piece.file)
            available = min(room - opening, largest if taken else room)
            excerpt = self._excerpt(piece, available, may_cut=position < WINDOWED_PIECES or piece.focus > 0)
            if excerpt:
                taken.append(PackedItem(piece, excerpt))
                self._opened.update((piece.file, self._file(piece.file).room))
                room, misses = room - opening - self._cost(excerpt), 0
            elif (misses := misses + 1) > MAX_MISSES:
                break
        return taken

    def _excerpt(self, piece: Piece, available: int, *, may_cut: bool) -> Excerpt | None:
        index, start, end = self.candidates.index, piece.chunk.start_line, piece.chunk.end_line
        if start == 1 and not piece.symbol and not piece.focus:
            notice = licence_length(index.lines(piece.file)[:end], self.candidates.lookup.weights)
            start += notice if notice < end else 0
        for size in (end - start + 1, *(WINDOW_SIZES if may_cut else ())):
            if size > available or size > end - start + 1:  # a line costs at least a token
                continue
            if piece.focus:
                first = max(start, min(piece.focus - size // 3, end - size + 1))
                window = (first, first + size - 1)
            else:
                window = best_window(
                    index.lines(piece.file), start, end, size, self.candidates.lookup.weights
                )
            excerpt = excerpt_of(index, piece.file, piece.name, *window)
            excerpt.partial = window != (start, end)
            if self._cost(excerpt) <= available:
                return excerpt
        return None

    def _take_outlines(self, pieces: Sequence[Piece], code: list[PackedItem], room: int) -> list[PackedItem]:
        shown = {(item.piece.file, item.piece.name) for item in code}
        taken: list[PackedItem] = []
        for piece in pieces[: len(code) + 4 * MAX_MISSES]:
            if not piece.symbol or (piece.file, piece.name) in shown:
                continue
            signature = mask_secrets(piece.symbol.signature, piece.file.path)
            cost = self._opening_cost(piece.file) + self._cost(signature)
            if cost <= room and sum(item.piece.file == piece.file for item in taken) < MAX_OUTLINE_PER_FILE:
                taken.append(PackedItem(piece, signature))
                shown.add((piece.file, piece.name))
                self._opened.update((piece.file, self._file(piece.file).room))
                room -= cost
        return taken

    def _file(self, file: FileEntry) -> PackedFile:
        if file not in self._files:
            self._files[file] = self.describe_file(file)
        return self._files[file]

    def _room(self, name: str) -> PackedRoom:
        if name not in self._rooms:
            self._rooms[name] = self.describe_room(name)
        return self._rooms[name]

    def _opening_cost(self, file: FileEntry) -> int:
        """What the first piece of a file pays for the file's heading, and for its room's."""
        if file in self._opened:
            return 0
        packed = self._file(file)
        cost = self._cost([packed, packed.path] if self._is_json else f"## {packed.path} ({packed.why})")
        return (
            cost if packed.room in self._opened else cost + self._cost([self._room(packed.room), packed.room])
        )

    def _cost(self, content: object) -> int:
        if isinstance(content, Excerpt) and not self._is_json:
            return estimate_tokens(f"{content.symbol}, lines 100-100\n```text\n{content.content}\n```\n")
        return estimate_tokens(msgspec.json.encode(content).decode())

    def _assemble(
        self,
        taken: list[PackedItem],
        pieces: Sequence[Piece],
        order: Sequence[FileEntry],
        next_files: int = NEXT_FILES,
    ) -> ContextPack:
        contents: dict[FileEntry, list[Excerpt | str]] = {}
        for item in sorted(taken, key=lambda item: item.piece.chunk.start_line):
            contents.setdefault(item.piece.file, []).append(item.content)
        files = [
            replace(
                self._file(file),
                excerpts=join_whole_types(
                    self.candidates.index, file, [c for c in contents[file] if isinstance(c, Excerpt)]
                ),
                outline=[content for content in contents[file] if isinstance(content, str)],
            )
            for file in order
            if file in contents
        ]
        rooms = list(dict.fromkeys(file.room for file in files))
        budget = replace(
            self.frame.budget,
            omitted=self.frame.budget.omitted
            + len(pieces)
            - sum(isinstance(i.content, Excerpt) for i in taken),
            next_files=[file.path for file in order if file not in contents][:next_files],
        )
        pack = replace(
            self.frame,
            budget=budget,
            rooms_visited=rooms,
            rooms=[self._room(name) for name in rooms],
            files_referenced=[file.path for file in files],
            files=files,
        )
        # The count is part of what is counted. It is measured at the limit's width, which is never shorter.
        budget.used_tokens = budget.max_tokens
        budget.used_tokens = estimate_tokens(self.render(pack))
        return pack
