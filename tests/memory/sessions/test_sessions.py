import sqlite3
from contextlib import closing

import pytest

from palace.memory.records import Selection
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.sessions import idle, start
from support.tools import Tools

LOGIN = "shop/auth/login.py"


def rivals(tools, path=LOGIN, **arguments):
    return [each["sessionId"] for each in tools.json("session_conflict", path=path, **arguments)["conflicts"]]


def test_only_another_sessions_edit_of_that_file_is_a_conflict(tools, other):
    first, second = start(tools, goal="Harden login"), start(other, "cursor")
    tools.call("session_log", kind="file_read", target=LOGIN)
    tools.call("session_log", kind="search", target=LOGIN)
    tools.call("session_log", kind="file_edit", target="web/rate.ts")
    assert rivals(other) == []
    for _ in range(2):
        tools.call("session_log", kind="file_edit", target=LOGIN)
    assert (rivals(other), rivals(tools), rivals(tools, sessionId=second)) == ([first], [], [first])
    assert "Harden login" in other.call("session_log", kind="file_edit", target=LOGIN)


def test_a_session_expires_and_any_call_revives_it(tools, other):
    session = start(tools)
    tools.call("session_log", kind="file_edit", target=LOGIN)
    idle(tools.project, session, 29)
    assert rivals(other) == [session]
    idle(tools.project, session, 31)
    assert rivals(other) == []
    assert other.json("session_list")["sessions"][0]["status"] == "expired"
    assert other.json("session_list", active=True)["sessions"] == []
    tools.call("explore_rooms")
    assert rivals(other) == [session]
    idle(tools.project, session)
    assert (rivals(other, sessionId=session), rivals(other)) == ([], [session])


def test_the_heartbeat_writes_at_most_once_a_minute(tools):
    session = start(tools)
    before = tools.project.memory.shared.get(session)
    tools.call("brief")
    assert tools.project.memory.shared.get(session) == before


def test_a_code_answer_comes_while_memory_is_locked_or_broken(tools, caplog):
    idle(tools.project, start(tools))
    database = tools.project.memory.shared.database
    with closing(sqlite3.connect(database.file, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert LOGIN in tools.call("explore", query="login")
    database.close()
    database.file.write_bytes(b"not a database" * 100)
    assert LOGIN in tools.call("explore", query="login")
    assert caplog.text.count("was not renewed") == 2


def test_an_ended_session_stays_ended(tools, other):
    session = start(tools)
    tools.call("session_log", kind="file_edit", target=LOGIN)
    tools.call("end_session", outcome="success", summary="Done")
    assert "session_start" in tools.error("session_end")
    assert "has ended" in tools.error("session_log", sessionId=session, kind="search", target="x")
    assert rivals(other) == []


def test_a_restarted_server_adopts_the_session_that_it_logs_for(tools, other):
    session = start(tools)
    other.call("session_log", sessionId=session, kind="file_edit", target=LOGIN)
    assert rivals(other) == []


def test_a_path_in_a_nested_worktree_or_below_a_subfolder_root_is_one_path(shop):
    shop.git("worktree", "add", "-q", "trees/b")
    here, there = Tools(Repo(shop.root / "shop")), Tools(Repo(shop.root / "trees/b/shop"))
    session = start(here)
    logged = here.json("session_log", kind="file_edit", target=str(shop.root / "trees/b" / LOGIN))
    assert logged["target"] == "auth/login.py"
    assert rivals(there, str(shop.root / LOGIN)) == [session]


def test_a_file_need_not_exist_yet(tools, other):
    session = start(tools)
    tools.call("session_log", kind="file_edit", target="new/退款.py")
    assert rivals(other, "new\\退款.py") == [session]
    assert "no such file" in other.call("session_conflict", path="shop/logn.py")


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("session_start", {"agentType": " "}, "empty"),
        ("session_start", {"agentType": "a", "resume": "h_0"}, "no handoff"),
        ("session_log", {"kind": "file_edit", "target": "../elsewhere.py"}, "outside"),
        ("session_log", {"kind": "file_edit", "target": "shop"}, "folder"),
        ("session_log", {"kind": "file_edit", "target": "a\0b"}, "NUL"),
        ("session_log", {"kind": "command", "target": " "}, "empty"),
        ("session_log", {"kind": "command", "target": "x" * 100_001}, "limit"),
        ("session_log", {"kind": "search", "target": "x", "sessionId": "session-123"}, "no session"),
        ("session_conflict", {"path": LOGIN, "sessionId": "session-123"}, "no session"),
        ("session_conflict", {"path": "\ud800.py"}, "Unicode"),
        ("session_end", {"handoff": "x" * 100_001}, "limit"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(tools, tool, arguments, expected):
    start(tools)
    before = tools.project.memory.shared.find()
    assert expected in tools.error(tool, **arguments)
    assert tools.project.memory.shared.find() == before


def test_the_session_id_survives_any_budget(tools):
    for number in range(40):
        tools.call("handoff_create", task=f"Task {number} " + "with many words " * 200)
    for budget in (60, 300, 2000):
        text = tools.call("session_start", agentType="a", maxTokens=budget)
        (newest,) = tools.project.memory.shared.find(Selection(kinds=["session"]), limit=1)
        assert newest.id in text
        assert "Left out" in text
        assert estimate_tokens(text) <= budget
    error = tools.error("session_start", agentType="a", maxTokens=1)
    assert tools.json("session_end")["sessionId"] in error


def test_reading_creates_no_memory(tools, shop):
    for tool in ("session_list", "handoff_list", "brief", "briefing_smart", "conversation_search"):
        tools.call(tool)
    tools.call("session_conflict", path=LOGIN)
    assert not (shop.root / ".git/palace").exists()
