import pytest

from support.sessions import start

LOGIN, TOKENS = "shop/auth/login.py", "shop/auth/tokens.py"


@pytest.fixture
def history(tools, shop):
    """An ended session that handed off, a live one, a note that holds and one in doubt."""
    start(tools, goal="Rotate tokens")
    tools.call("session_log", kind="file_edit", target=TOKENS)
    tools.call("session_end", summary="Rotation works", handoff="Expire old tokens")
    start(tools, "cursor", goal="Harden login")
    tools.call("session_log", kind="file_edit", target=LOGIN, outcome="success")
    tools.call("session_log", kind="file_edit", target=LOGIN, outcome="Failed", details="broke checkout")
    tools.call("store", content="Passwords are compared in constant time", kind="learning", scopePath=LOGIN)
    tools.call("store", content="VAT is twenty percent", kind="learning", scopePath="web/rate.ts")
    shop.write("web/rate.ts", "export const rate = () => 0.25\n")


def column(rows, key):
    return [row[key] for row in rows]


def test_the_wake_up_brief_says_where_things_stand(history, other):
    brief = other.json("session_start", agentType="codex", goal="Check passwords")
    assert column(brief["handoffs"], "task") == ["Expire old tokens"]
    assert column(brief["agents"], "files") == [[LOGIN]]
    assert column(brief["recentSessions"], "summary") == ["Rotation works"]
    assert column(brief["notes"], "scopePath") == [LOGIN]
    assert column(brief["notesInDoubt"], "anchor") == ["changed"]
    assert brief["hotSpots"] == [
        {"path": LOGIN, "edits": 2, "failures": 1},
        {"path": TOKENS, "edits": 1, "failures": 0},
    ]


def test_a_brief_leaves_out_the_caller(history, tools, other):
    assert tools.json("brief", path=".")["agents"] == []
    assert column(other.json("brief")["agents"], "goal") == ["Harden login"]


def test_a_files_brief_has_its_history(history, other):
    brief = other.json("brief_file", path=f"./{LOGIN}")
    assert (brief["edits"], brief["failures"], brief["handoffs"], brief["omitted"]) == (2, 1, [], {})
    assert column(brief["recentFailures"], "details") == ["broke checkout"]
    assert column(brief["conflicts"], "agentType") == ["cursor"]
    assert "constant time" in other.call("brief", filePath=LOGIN)
    assert "Expire old tokens" in other.call("brief", file=TOKENS)
    assert "no file" in other.error("brief", path="shop/logn.py")


def test_a_briefing_keeps_to_its_context(history, other):
    file = other.json("briefing_smart", context="file", contextPath=TOKENS)
    assert (len(file["handoffs"]), file["agents"], column(file["hotSpots"], "path")) == (1, [], [TOKENS])
    task = other.json("briefing_smart", context="task", contextPath="change VAT", style="detailed")
    assert column(task["notes"], "scopePath") == ["web/rate.ts"]
    other.call("explore_rooms")
    room = other.json("briefing_smart", context="room", contextPath="web")
    assert (column(room["notes"], "scopePath"), room["hotSpots"]) == (["web/rate.ts"], [])
    assert "contextPath" in other.error("briefing_smart", context="room")
    assert "no room" in other.error("briefing_smart", context="room", contextPath="attic")


def test_an_actionable_briefing_says_what_to_do(history, other):
    actions = other.json("briefing_smart", style="actionable")["actions"]
    assert [action.split()[0] for action in actions] == ["Coordinate", "Resume", "Follow", "Confirm", "Test"]
