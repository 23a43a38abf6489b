"""Fit code and leads into a token budget, which covers the whole answer as it is written."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from palace.errors import PalaceError
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.connections import Connection
from palace.retrieval.pack.leads import MAX_LEADS, Leads, lead_to
from palace.retrieval.pack.pieces import USUAL_BUDGET, Piece, excerpt_within
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.excerpts import join_whole_types
from palace_outputs.document import Document, Excerpt
from palace_outputs.documents.code.pack import ContextPack, Lead, PackedFile, PackedRoom
from palace_outputs.tokens import estimate_tokens

LEAD_SHARE = 0.36
"""Of a usual budget or a smaller one, the part that code leaves for leads."""
LARGEST_SHARE = 0.55
"""The most of the room for code that one piece may take, when there are others."""
MAX_MISSES = 40
"""After this many pieces in a row that don't fit, the budget counts as full."""
NEXT_FILES = 3
FIRST_LEADS = 3
"""How many of the likeliest places keep their leads beside those of the layers, whatever their files."""

Sent = Collection[tuple[str, int, int, str]]
"""Code that the client already has: its path, first line, last line and text."""
Code = list[tuple[Piece, Excerpt]]


@dataclass
class Packer:
    candidates: Candidates
    leads: Leads
    render: Callable[[Document], str]
    describe_file: Callable[[FileEntry], PackedFile]
    describe_room: Callable[[str], PackedRoom]
    sent: Sent = ()
    layers: Sequence[Lead] = ()
    """The leads of a change that crosses layers. They come first, and code makes room for them."""

    def pack(
        self, frame: ContextPack, pieces: Sequence[Piece], also: Sequence[Connection] = ()
    ) -> ContextPack:
        """`frame` has no code or leads but a review's, and `also` are leads that the caller wants."""
        limit = frame.budget.max_tokens
        empty = self._assemble(frame, [], [], len(pieces))
        if empty.budget.used_tokens > limit:
            needed = empty.budget.used_tokens
            raise PalaceError(
                f"A budget of {limit} tokens is too small: an empty pack takes {needed}. "
                f"Give at least {needed + 200} to leave room for code."
            )
        self._is_json = self.render(frame).startswith("{")
        room = limit - empty.budget.used_tokens
        for_leads = LEAD_SHARE * min(room, USUAL_BUDGET) * min(1.0, room / USUAL_BUDGET * 2)
        for_leads += min(room / 4, sum(estimate_tokens(self._written(lead)) for lead in self.layers))
        chosen, unfitted = self._choose(pieces, room - for_leads)
        code = [pair for pair in chosen if not self._was_sent(*pair)]
        reminders = [
            lead_to(piece.found, (excerpt.start_line, excerpt.end_line), "already sent")
            for piece, excerpt in chosen
            if self._was_sent(piece, excerpt)
        ]
        leads = reminders + self._with_layers(chosen, self.leads.besides(_by_file(chosen), also))
        # Costs were estimated piece by piece. Only the whole answer, as written, is proof.
        kept = len(leads)
        while True:
            cut = len(unfitted) + len(chosen) - len(code) - len(reminders) + len(leads) - kept
            pack = self._assemble(frame, code, leads[:kept], cut, leads[kept:])
            if (excess := pack.budget.used_tokens - limit) <= 0:
                return pack
            if not kept and not code:
                return empty
            if not kept:
                code.pop()
            while kept and excess > 0:
                kept -= 1
                excess -= estimate_tokens(self._written(leads[kept]))

    def _with_layers(self, code: Code, leads: list[Lead]) -> list[Lead]:
        """Put the layers' leads first, and point to no place twice."""
        shown = [(piece.found.file.path, each.start_line, each.end_line) for piece, each in code]
        first = [lead for lead in self.layers if lead.also or not _touches(lead, shown)]
        taken = [(lead.path, lead.start_line, lead.end_line) for lead in first]
        similar = {path for lead in first for path in lead.also}
        others = [lead for lead in leads if lead.path not in similar and not _touches(lead, taken)]
        if first:  # A file that has no lead yet is worth more than another's second.
            named = {path for path, _, _ in (*shown, *taken)}
            others[FIRST_LEADS:] = [lead for lead in others[FIRST_LEADS:] if lead.path not in named]
        return (first + others)[:MAX_LEADS]

    def _choose(self, pieces: Sequence[Piece], room: float) -> tuple[Code, list[Piece]]:
        """The code to show, and the pieces that were worth their tokens but did not fit."""
        chosen: Code = []
        unfitted: list[Piece] = []
        seen: set[object] = set()
        largest, misses = room * (LARGEST_SHARE if len(pieces) > 1 else 1), 0
        for piece in pieces:
            if piece.found[:2] in seen:
                continue
            seen.add(piece.found[:2])
            wrapping = self._wrapping_cost(piece, seen)
            tokens = min(piece.worth, room - wrapping, largest) / (1.1 if self._is_json else 1)
            excerpt = excerpt_within(self.candidates, piece, tokens) if misses < MAX_MISSES else None
            if excerpt and (not chosen or not excerpt.partial or tokens > 150):
                chosen.append((piece, excerpt))
                seen.update((piece.found.file, self.describe_file(piece.found.file).room))
                text = msgspec.json.encode(excerpt.content).decode() if self._is_json else excerpt.content
                room, misses = room - wrapping - estimate_tokens(text), 0
            elif piece.worth > tokens and self._is_worth_it(piece):
                unfitted.append(piece)
                misses += 1
        return chosen, unfitted

    def _is_worth_it(self, piece: Piece) -> bool:
        lengths = self.candidates.lookup.scorer.chunk_terms(piece.found.file).lengths
        return piece.worth >= 2 * lengths[piece.found.position]

    def _wrapping_cost(self, piece: Piece, seen: set[object]) -> int:
        """What an excerpt costs besides its code. The first of a file pays for the file's heading."""
        cost = estimate_tokens(piece.found.name) + (22 if self._is_json else 12)
        if piece.found.file not in seen:
            file = self.describe_file(piece.found.file)
            heading = [
                file,
                file.path,
                *([] if file.room in seen else [self.describe_room(file.room), file.room]),
            ]
            cost += estimate_tokens(
                self._written(heading) if self._is_json else f"## {file.path} ({file.why})"
            )
        return cost

    def _written(self, part: object) -> str:
        if isinstance(part, Lead) and not self._is_json:
            place = f"{part.path}:{part.start_line}-{part.end_line}"
            return f"- {place} {part.symbol}: {part.why}{part.also_in_short()}\n"
        return msgspec.json.encode(part).decode()

    def _was_sent(self, piece: Piece, excerpt: Excerpt) -> bool:
        return any(
            path == piece.found.file.path
            and first <= excerpt.start_line
            and text.split("\n")[excerpt.start_line - first : excerpt.end_line - first + 1] == excerpt.lines()
            for path, first, _, text in self.sent
        )

    def _packed_file(self, file: FileEntry, code: Code) -> PackedFile:
        own = [(piece.found.symbol, excerpt) for piece, excerpt in code if piece.found.file == file]
        headless = [symbol for symbol, e in own if symbol and e.partial and e.start_line > symbol.line]
        return replace(
            self.describe_file(file),
            excerpts=join_whole_types(self.candidates.index, file, [excerpt for _, excerpt in own]),
            outline=list(dict.fromkeys(symbol.signature for symbol in headless)),
        )

    def _assemble(
        self, frame: ContextPack, code: Code, leads: list[Lead], omitted: int, cut_leads: Sequence[Lead] = ()
    ) -> ContextPack:
        files = [*frame.files, *(self._packed_file(file, code) for file in _by_file(code))]
        leads = [*frame.leads, *leads]
        rooms = list(dict.fromkeys(file.room for file in files))
        named = {path for each in leads for path in (each.path, *each.also)} | {file.path for file in files}
        next_files = [path for path in dict.fromkeys(lead.path for lead in cut_leads) if path not in named]
        budget = replace(
            frame.budget, omitted=frame.budget.omitted + omitted, next_files=next_files[:NEXT_FILES]
        )
        pack = replace(
            frame,
            budget=budget,
            rooms_visited=rooms,
            rooms=[self.describe_room(name) for name in rooms],
            files_referenced=[file.path for file in files],
            files=files,
            leads=leads,
        )
        # The count is part of what is counted. It is measured at the limit's width, which is never shorter.
        budget.used_tokens = budget.max_tokens
        budget.used_tokens = estimate_tokens(self.render(pack))
        return pack


def _touches(lead: Lead, places: list[tuple[str, int, int]]) -> bool:
    return any(
        path == lead.path and first <= lead.end_line and lead.start_line <= last
        for path, first, last in places
    )


def _by_file(code: Code) -> dict[FileEntry, list[Excerpt]]:
    files: dict[FileEntry, list[Excerpt]] = {}
    for piece, excerpt in code:
        files.setdefault(piece.found.file, []).append(excerpt)
    return files
