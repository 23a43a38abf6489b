"""`palace map`, as the real program runs it."""

import re

import pytest

from palace.memory.storage.locations import project_file
from palace.workspace.workspace import Workspace


@pytest.fixture(scope="module")
def drawn(lived_in):
    return lived_in.json("map", "--diff", "HEAD~1..HEAD")


@pytest.fixture(scope="module")
def rooms(drawn):
    return {room["name"]: room for room in drawn["rooms"]}


def test_only_source_sizes_a_room_and_opens_its_doors(drawn, rooms):
    assert (rooms["auth"]["sourceLines"], rooms["tests"]["sourceLines"]) == (12, 0)
    assert drawn["doors"] == [
        {"source": "cart", "target": "auth", "imports": 1},
        {"source": "tests", "target": "cart", "imports": 1},
    ]


def test_history_is_counted_by_room_and_file(drawn, rooms, odd_room):
    assert (drawn["recentCommits"], rooms["auth"]["commits"], rooms["cart"]["commits"]) == (3, 3, 1)
    assert {file["path"]: file["commits"] for file in rooms["auth"]["files"]}["shop/auth/tokens.py"] == 2
    assert rooms["auth"]["changes"] == [{"path": "shop/auth/tokens.py", "status": "modified"}]
    assert rooms[odd_room]["changes"] == [{"path": "web/invoice.ts", "status": "deleted"}]


def test_notes_are_in_their_rooms(rooms):
    assert [(note["symbol"], note["doubt"]) for note in rooms["auth"]["notes"]] == [("make_token", "changed")]
    assert [note["files"] for note in rooms["cart"]["notes"]] == [["shop/cart/basket.py"], []]


def test_routes_are_in_the_room_of_their_handler(studio):
    routes = {room["name"]: room["routes"] for room in studio.json("map")["rooms"] if room["routes"]}
    assert list(routes) == ["server"]
    assert [tuple(route.values()) for route in routes["server"]] == [
        ("GET", "/drawings/<img>", "show_drawing", "server/app.py", 6),
        ("POST", "/drawings", "save_drawing", "server/app.py", 10),
    ]


def test_the_page_holds_nothing_guarded_secret_or_local(lived_in, drawn):
    assert drawn["file"] == ".palace/outputs/map.html"
    page = (lived_in.root / drawn["file"]).read_text(encoding="utf-8")
    assert "[REDACTED]" in page
    assert [text for text in ("vault", "ghp_", str(lived_in.root), "<img") if text in page] == []
    assert lived_in.git("status", "--porcelain") == ""


def test_mermaid_keeps_names_as_text(lived_in, odd_room):
    chart = lived_in.palace("map", "--format", "mermaid").stdout
    labels = dict(re.findall(r'^    (r\d+)\["([\w#;/.-]+)<br>[^"]+"\]$', chart, re.MULTILINE))
    ids = {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label): id for id, label in labels.items()}
    assert chart.startswith("flowchart LR\n")
    assert odd_room in ids
    assert f"{ids['cart']} ==>|1| {ids['auth']}" in chart
    assert "1 note in doubt" in chart


def test_output_names_the_file(lived_in, tmp_path):
    target = tmp_path.resolve() / "new" / "map.mmd"
    assert lived_in.json("map", "--format", "mermaid", "--output", str(target))["file"] == str(target)
    assert target.read_text(encoding="utf-8").startswith("flowchart LR\n")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("--output", "shop"), "not a regular file"),
        (("--output", "shop/auth/vault.py"), "is guarded"),
        (("--format", "mermaid", "--json"), "--json can't be used"),
        (("--diff", "nowhere..HEAD"), "nowhere"),
    ],
)
def test_mistakes_are_explained(lived_in, arguments, complaint):
    done = lived_in.palace("map", *arguments, code=2)
    assert complaint in done.stderr + done.stdout
    assert lived_in.git("status", "--porcelain") == ""


def test_the_map_comes_without_memory_or_commits(repo):
    repo.write("main.py", "print(1)\n")
    memory = project_file(Workspace.open(repo.root))
    memory.parent.mkdir(parents=True)
    memory.write_bytes(b"not a database" * 100)
    drawn = repo.json("map")
    assert (drawn["memoryAvailable"], drawn["recentCommits"]) == (False, 0)
    assert [room["sourceLines"] for room in drawn["rooms"]] == [1]
