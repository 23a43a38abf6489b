"""A client's first call starts its session, and tells it of an open handoff."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from palace.memory.access import View
from palace.memory.sessions import hook_sessions, lifecycle
from palace.memory.storage.locations import project_file
from palace.memory.team import Team
from palace.operations.sessions.handoffs import create_handoff
from palace_outputs.tokens import estimate_tokens
from support.server import serve

LOGIN = "shop/auth/login.py"


@pytest.fixture
def client(tools):
    tools.server = replace(tools.server, client="editor")
    create_handoff(tools.project, "Add rate\nlimiting")
    return tools


def live(tools):
    return lifecycle.live(tools.project.memory.shared)


def test_the_first_call_starts_the_session_that_session_start_then_claims(shop, client):
    with serve(shop) as server:
        (line,) = server.json("explore_symbol", names=[LOGIN])["warnings"]
        assert "“Add rate limiting”" in line
        assert "warnings" not in server.json("recall")
        (session,) = live(client)
        assert shop.json("brief")["agents"] == []
        server.call("session_log", kind="file_edit", target=LOGIN)
        resume = line.split()[-1].rstrip(".")
        assert server.json("session_start", agentType="zed", resume=resume)["sessionId"] == session.id
    (agent,) = shop.json("session")["sessions"]
    assert (agent["agentType"], agent["files"]) == ("zed", [LOGIN])


def test_the_line_waits_for_an_answer_with_room(client):
    client.error("explore_symbol", name="no_such_name")
    assert "handoff" not in client.call("recall", query="nothing", maxTokens=60)
    answer = client.call("explore_context", goal="login password", maxTokens=400)
    assert "Open handoff" in answer
    assert estimate_tokens(answer) <= 400


def test_locked_memory_costs_only_the_session(client):
    with closing(sqlite3.connect(project_file(client.project.workspace))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        answer = client.call("explore_symbol", names=[LOGIN])
    assert "def " in answer
    assert "Open handoff" in answer
    assert live(client) == []
    assert client.json("session_log", kind="file_edit", target=LOGIN)["sessionId"] == live(client)[0].id


def test_damaged_memory_does_not_stop_a_first_question_about_code(shop, tools):
    file = project_file(tools.project.workspace)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"not a database" * 100)
    tools.server = replace(tools.server, client="editor")
    assert "def " in tools.call("explore_symbol", names=[LOGIN])
    assert file.read_bytes() == b"not a database" * 100


def test_a_session_that_hooks_start_later_takes_over(client):
    client.call("recall")
    hooked = hook_sessions.start(client.project.memory.shared, client.project.workspace, "editor", "one")
    assert client.json("session_log", kind="file_edit", target=LOGIN)["sessionId"] == hooked.id
    assert [each.id for each in live(client)] == [hooked.id]


@pytest.mark.parametrize(("path", "is_told"), [("/", True), ("/project/learnings", False)])
def test_a_principal_is_told_only_of_handoffs_that_it_may_read(client, path, is_told):
    team = Team(client.project.memory.shared)
    token = team.new_token("reader", service=False)
    team.grant("reader", path, "read")
    principal = team.authenticate(token)
    client.server = replace(client.server, project=client.project.seen_as(View(principal=principal)))
    assert ("Open handoff" in client.call("recall")) == is_told
    assert live(client) == []
