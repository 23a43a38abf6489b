from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from palace import PalaceError
from support.sessions import idle, start
from support.tools import Tools


@pytest.fixture
def task(tools):
    start(tools, goal="Rotate tokens")
    tools.call("session_log", kind="file_edit", target="shop/auth/tokens.py")
    return tools.json("session_end", summary="Half done", handoff="Expire old tokens")["handoffs"][0]["id"]


def only(tools):
    (handoff,) = tools.json("handoff_list", status="all")["handoffs"]
    return handoff


def test_resuming_gives_the_task_with_its_context_and_files(task, other):
    text = other.call("session_start", agentType="cursor", resume=task)
    assert all(part in text for part in ("Expire old tokens", "Rotate tokens", "Half done", "tokens.py"))
    assert only(other)["status"] == "accepted"


@pytest.mark.parametrize(
    ("ending", "status", "checkpoint"),
    [
        ({"outcome": "success"}, "completed", ""),
        ({"outcome": "failure"}, "open", ""),
        ({}, "open", ""),
        ({"outcome": "success", "handoff": "Only tests remain"}, "open", "Only tests remain"),
    ],
)
def test_ending_settles_the_accepted_handoff(task, other, ending, status, checkpoint):
    start(other, resume=task)
    other.call("session_end", **ending)
    handoff = only(other)
    assert (handoff["task"], handoff["status"], handoff["checkpoint"]) == (
        "Expire old tokens",
        status,
        checkpoint,
    )


def test_resuming_what_the_brief_showed_leaves_no_idle_session_behind(task, other):
    assert start(other) == start(other, resume=task)
    assert len(other.json("session_list", active=True)["sessions"]) == 1


def test_a_handoff_outlives_the_session_that_accepted_it(task, tools, other):
    first = start(other, "cursor", resume=task)
    assert first in tools.error("session_start", agentType="a", resume=task)
    idle(tools.project, first)
    assert only(tools)["status"] == "open"
    second = start(tools, resume=task)
    assert second in other.error("handoff_complete", id=task)
    assert other.json("session_end", outcome="success")["takenOver"] == [task]
    assert (only(tools)["status"], only(tools)["acceptedBy"]) == ("accepted", second)


def test_of_many_that_accept_at_once_one_wins(task, shop, tools):
    together = Barrier(6)

    def accept(server):
        together.wait()
        try:
            return server.json("handoff_accept", id=task)["acceptedBy"]
        except PalaceError as error:
            return None if "was accepted by" in str(error) else error

    with ThreadPoolExecutor(6) as pool:
        winners = list(filter(None, pool.map(accept, [Tools(shop) for _ in range(6)])))
    assert winners == [only(tools)["acceptedBy"]]
    assert [each["sessionId"] for each in tools.json("session_list", active=True)["sessions"]] == winners


def test_create_list_and_complete(tools, other):
    made = tools.json("handoff_create", task="Port it", to="cursor", context="See web/", pending=["a", "b"])
    tools.call("handoff_create", task="Not yours", to="codex")
    first, _ = other.json("session_start", agentType="cursor")["handoffs"]
    assert (first["id"], first["pending"], first["context"]) == (made["id"], ["a", "b"], "See web/")
    other.call("handoff_accept", id=made["id"])
    assert other.json("handoff_complete", id=made["id"], summary="Ported")["status"] == "completed"
    assert [each["task"] for each in tools.json("handoff_list")["handoffs"]] == ["Not yours"]
    assert [each["summary"] for each in tools.json("handoff_list", status="completed")["handoffs"]] == [
        "Ported"
    ]
    assert "completed already" in tools.error("handoff_accept", id=made["id"])
    assert "empty" in tools.error("handoff_create", task=" ")
