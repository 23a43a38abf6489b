"""The hooks, fed what Claude Code sends."""

import json
import subprocess

import pytest

from support.repo import PALACE
from support.server import serve

LOGIN = "shop/auth/login.py"


def raw(event, data, cwd, *options):
    command = [PALACE[0], *options, *PALACE[1:], "hook", *event.split()]
    done = subprocess.run(command, input=data, capture_output=True, cwd=cwd)
    assert done.returncode == 0
    assert b"Traceback" not in done.stderr
    return done


def hook(repo, event, path=None, session="one", **more):
    message = {"session_id": session, "cwd": str(repo.root / "shop"), **more}
    if path:
        message |= {"tool_name": "Edit", "tool_input": {"file_path": str(repo.root / path)}}
    done = raw(event, json.dumps(message).encode(), repo.root.parent)
    assert done.stderr == b""
    return json.loads(done.stdout)["hookSpecificOutput"] if done.stdout else {}


def test_a_session_is_briefed_warned_once_logged_and_ended(shop, tools):
    tools.call("handoff_create", task="Finish the refunds")
    tools.call(
        "store_postmortem", title="Lockout", whatHappened="Nobody could sign in", affectedFiles=[LOGIN]
    )
    started = hook(shop, "session-start", source="startup")
    (session,) = tools.json("session_list")["sessions"]
    assert started["hookEventName"] == "SessionStart"
    assert session["sessionId"] in started["additionalContext"]
    assert "Finish the refunds" in started["additionalContext"]

    before = hook(shop, "pre-edit", LOGIN)
    assert set(before) == {"hookEventName", "additionalContext"}
    assert "Nobody could sign in" in before["additionalContext"]
    assert hook(shop, "pre-edit", LOGIN) == hook(shop, "post-edit", LOGIN) == {}
    hook(shop, "session-start", source="compact")
    assert hook(shop, "pre-edit", LOGIN) == before

    hook(shop, "session-end")
    (session,) = tools.json("session_list")["sessions"]
    assert (session["status"], session["files"]) == ("ended", [LOGIN])
    assert not (shop.root / ".palace/index/index.db").exists()


def test_a_guarded_file_is_denied_through_a_link_and_with_damaged_memory(shop):
    shop.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["web/**"]}}')
    shop.write(".git/palace/memory.db", "not a database" * 100)
    (shop.root / "shortcut.ts").symlink_to("web/rate.ts")
    for path in ("web/rate.ts", "web/new.ts", "shortcut.ts"):
        answer = hook(shop, "pre-edit", path)
        assert answer["permissionDecision"] == "deny"
        assert "web/**" in answer["permissionDecisionReason"]


def test_a_conflict_asks_until_the_user_has_let_an_edit_through(shop):
    hook(shop, "post-edit", LOGIN, session="other")
    for _ in range(2):
        answer = hook(shop, "pre-edit", LOGIN)
        assert answer["permissionDecision"] == "ask"
        assert f"{LOGIN} is being edited by claude-code" in answer["permissionDecisionReason"]
    hook(shop, "post-edit", LOGIN)
    assert hook(shop, "pre-edit", LOGIN) == {}


def test_the_same_clients_server_shares_the_session_and_a_second_does_not(shop):
    context = hook(shop, "session-start")["additionalContext"]
    hook(shop, "post-edit", LOGIN)
    with serve(shop) as own, serve(shop) as second:
        assert own.json("session_conflict", path=LOGIN)["conflicts"] == []
        assert own.json("session_start", agentType="claude-code", goal="Mend login")["sessionId"] in context
        assert second.json("session_start", agentType="cursor")["sessionId"] not in context
        assert [c["goal"] for c in second.json("session_conflict", path=LOGIN)["conflicts"]] == ["Mend login"]


def test_an_answer_stays_under_the_clients_limit(shop, tools):
    for number in range(30):
        tools.call("store", content=f"Note {number}: " + "internationalisation " * 200, scopePath=LOGIN)
    context = hook(shop, "pre-edit", LOGIN)["additionalContext"]
    assert 1000 < len(context) < 10_000
    assert "Left out" in context


@pytest.mark.parametrize(
    ("event", "data"),
    [
        ("pre-edit", b"\xff{"),
        ("pre-edit", b"[]"),
        ("pre-edit", b'{"tool_input": 3, "session_id": "a"}'),
        ("post-edit", b'{"tool_input": {"file_path": "../../x"}, "session_id": "a"}'),
        ("session-start", b'{"cwd": "no/such/folder"}'),
        ("--nonsense", b"{}"),
        ("", b""),
    ],
)
def test_garbage_is_no_failure(shop, event, data):
    done = raw(event, data, shop.root)
    assert (done.stdout, done.stderr[:24]) == (b"", b"palace hook did nothing:")


def test_outside_a_repository_nothing_is_written(tmp_path):
    assert raw("session-start", b'{"session_id": "a"}', tmp_path).stdout == b""
    assert list(tmp_path.iterdir()) == []


def test_an_edit_loads_neither_typer_nor_the_index(shop):
    message = json.dumps({"session_id": "a", "tool_input": {"file_path": LOGIN}}).encode()
    loaded = raw("pre-edit", message, shop.root, "-X", "importtime").stderr
    assert b"palace.memory.storage.store" in loaded
    assert b"palace.memory.anchors" not in loaded  # the shop has no notes
    assert not any(name in loaded for name in (b"typer", b"palace.index", b"palace.semantic"))
