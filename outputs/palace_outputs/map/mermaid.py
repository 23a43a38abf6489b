"""A map as a Mermaid flowchart, for a README or a pull request."""

import re
from collections import Counter
from collections.abc import Iterator

from palace_outputs.documents.code.floor_map import FloorMap, MapDoor, MapRoom
from palace_outputs.phrases import counted, one_line

DOORS_PER_ROOM = 2
MAX_DOORS = 100
"""A flowchart with more arrows than this is unreadable."""
_THICK_SHARE = 0.25
# Even a space, since `direction TB` counts inside quotes, and an outer `_`, since labels are Markdown.
_SYNTAX = re.compile(r"[^\w/.-]|(?<![^\W_])_|_(?![^\W_])")


def to_mermaid(floor_map: FloorMap) -> str:
    rooms = [room for room in floor_map.rooms if room.source_lines or room.changes] or floor_map.rooms
    ids = {room.name: f"r{number}" for number, room in enumerate(rooms)}
    lines = ["flowchart LR", *(f'    {ids[room.name]}["{"<br>".join(_label(room))}"]' for room in rooms)]
    doors = list(_main_doors(floor_map, ids))[:MAX_DOORS]
    for door in doors:
        arrow = "==>" if door.imports >= _THICK_SHARE * doors[0].imports else "-->"
        lines.append(f"    {ids[door.source]} {arrow}|{door.imports}| {ids[door.target]}")
    if changed := [ids[room.name] for room in rooms if room.changes]:
        lines += ["    classDef changed stroke:#2f81f7,stroke-width:4px"]
        lines += [f"    class {','.join(changed)} changed"]
    return "\n".join(lines)


def _main_doors(floor_map: FloorMap, drawn: dict[str, str]) -> Iterator[MapDoor]:
    taken: Counter[str] = Counter()
    for door in floor_map.doors:
        if door.source in drawn and door.target in drawn and taken[door.source] < DOORS_PER_ROOM:
            taken[door.source] += 1
            yield door


def _label(room: MapRoom) -> Iterator[str]:
    yield _SYNTAX.sub(lambda found: f"#{ord(found[0])};", one_line(room.name))
    if room.source_lines:
        yield counted(room.source_lines, "line")
    if postmortems := sum(note.kind == "postmortem" for note in room.notes):
        yield counted(postmortems, "postmortem")
    if doubted := sum(bool(note.doubt) for note in room.notes):
        yield f"{counted(doubted, 'note')} in doubt"
    if room.changes:
        yield f"{counted(len(room.changes), 'file')} changed"
