"""Fits the review of a range into a pack's budget, ahead of any other code."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from palace.index.snapshot import FileEntry
from palace.retrieval.pack.packing import Packer
from palace.retrieval.review.hunks import without_repeats
from palace.retrieval.testing.selection import Selection
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.pack import ContextPack, Lead
from palace_outputs.documents.code.review import Review
from palace_outputs.tokens import estimate_tokens

REVIEW_SHARE = 0.35
"""The most of the room that remaining uses and companion files may take from the hunks."""
TEST_SHARE = 0.15
"""The most of the room that the tests to run may take from the hunks."""
LEAD_SHARE = 0.12
"""When the hunks don't all fit, this much of the room points to the others."""
RESERVE = 40
"""Tokens for the line that says what was left out."""
MAX_MISSES = 40


@dataclass
class PlannedReview:
    hunks: list[tuple[FileEntry, Excerpt]]
    """In the order in which they get room."""
    review: Review
    tests: Selection


def with_review(frame: ContextPack, planned: PlannedReview, packer: Packer) -> ContextPack:
    """The frame with as much of the review as fits. Hunks that don't fit become leads."""

    def cost(pack: ContextPack) -> int:
        return estimate_tokens(packer.render(pack))

    limit, empty = frame.budget.max_tokens - RESERVE, cost(frame)
    tested = replace(frame, tests=planned.tests.paths, test_commands=planned.tests.commands)
    whole = _with_hunks(replace(tested, review=planned.review), planned.hunks, packer)
    if cost(whole) <= limit:
        return whole
    room = limit - empty
    fitting = (
        r for r in _shorter(planned.review) if cost(replace(frame, review=r)) - empty <= room * REVIEW_SHARE
    )
    review, do_tests_fit = next(fitting, None), cost(tested) - empty <= room * TEST_SHARE
    frame = replace(tested if do_tests_fit else frame, review=review)
    for_hunks = limit - room * LEAD_SHARE
    shown = _choose(frame, planned, packer, cost, for_hunks - cost(frame))
    while shown and cost(_with_hunks(frame, shown, packer)) > for_hunks:
        shown.pop()
    pack, taken = _with_hunks(frame, shown, packer), {id(hunk) for _, hunk in shown}
    rest = [pair for pair in planned.hunks if id(pair[1]) not in taken]
    omitted = (
        frame.budget.omitted + len(rest) + (review is None) + len(planned.tests.paths) - len(frame.tests)
    )
    pack = replace(pack, budget=replace(frame.budget, omitted=omitted))
    for lead in _leads(rest):
        if cost(longer := replace(pack, leads=[*pack.leads, lead])) > limit:
            break
        pack = longer
    return pack


def _choose(
    frame: ContextPack,
    planned: PlannedReview,
    packer: Packer,
    cost: Callable[[ContextPack], int],
    room: float,
) -> list[tuple[FileEntry, Excerpt]]:
    """Each hunk is priced by what it adds to a pack that has only the first hunk of its file."""
    bare = replace(frame, review=None, learnings=[], decisions=[], postmortems=[])
    shown, misses = [], 0
    firsts: dict[FileEntry, list[tuple[FileEntry, Excerpt]]] = {}
    for pair in planned.hunks:
        first = firsts.get(pair[0], [])
        price = cost(_with_hunks(bare, [*first, pair], packer)) - cost(_with_hunks(bare, first, packer))
        if price <= room:
            shown.append(pair)
            firsts.setdefault(pair[0], [pair])
            room -= price
        elif (misses := misses + 1) > MAX_MISSES:
            break
    return shown


def _with_hunks(frame: ContextPack, hunks: list[tuple[FileEntry, Excerpt]], packer: Packer) -> ContextPack:
    by_file: dict[FileEntry, list[Excerpt]] = {}
    for file, hunk in hunks:
        by_file.setdefault(file, []).append(hunk)
    files = [
        replace(packer.describe_file(file), excerpts=sorted(own, key=lambda hunk: hunk.start_line))
        for file, own in by_file.items()
    ]
    rooms = list(dict.fromkeys(file.room for file in files))
    return replace(
        frame,
        files=files,
        files_referenced=[file.path for file in files],
        rooms_visited=rooms,
        rooms=[packer.describe_room(name) for name in rooms],
        review=frame.review and without_repeats(frame.review, {file.path: file.excerpts for file in files}),
    )


def _shorter(review: Review) -> Iterator[Review]:
    """The review, and then ever shorter ones: first with fewer uses of each name, then with fewer names."""
    yield review
    for most in (6, 3, 1):
        names = [
            replace(n, uses=n.uses[:most], more_uses=n.more_uses + len(n.uses[most:]))
            for n in review.changed_names
        ]
        yield (review := replace(review, changed_names=names))
    while review.changed_names:
        review = replace(
            review, changed_names=review.changed_names[:-1], unchecked_names=review.unchecked_names + 1
        )
        yield review
    yield replace(review, usually_changed=[])


def _leads(hunks: list[tuple[FileEntry, Excerpt]]) -> list[Lead]:
    """One for each file, over all of its hunks that are not shown."""
    by_file: dict[FileEntry, list[Excerpt]] = {}
    for file, hunk in hunks:
        by_file.setdefault(file, []).append(hunk)
    return [
        Lead(
            path=file.path,
            symbol=own[0].symbol if len(own) == 1 else "",
            start_line=own[0].start_line,
            end_line=own[-1].end_line,
            why="changed in the diff" if len(own) == 1 else f"changed in the diff, in {len(own)} hunks",
        )
        for file, own in by_file.items()
    ]
