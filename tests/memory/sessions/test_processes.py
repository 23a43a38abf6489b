"""Sessions through the real server and the real command."""

import re

import pytest
from mcp.shared.exceptions import MCPError

from palace.mcp.catalog import listed_tools
from palace.project import Project
from support.repo import Repo
from support.server import serve
from support.sessions import idle, start

LOGIN = "shop/auth/login.py"


def test_two_servers_in_two_worktrees_see_each_others_edits_and_handoffs(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "second"))
    tree = Repo((tmp_path / "second").resolve())
    with serve(shop) as one, serve(tree) as two, Project(shop.root) as project:

        def rivals(path=LOGIN):
            return [each["sessionId"] for each in two.json("session_conflict", path=path)["conflicts"]]

        first = start(one, goal="Harden login")
        start(two, "cursor")
        one.call("session_log", sessionId=first, kind="file_edit", target=f"./{LOGIN}", outcome="success")
        spellings = [
            f"./{LOGIN}",
            LOGIN.replace("/", "\\"),
            f"web/../{LOGIN}",
            shop.root / LOGIN,
            tree.root / LOGIN,
        ]
        for spelling in (LOGIN, *spellings):
            assert rivals(str(spelling)) == [first], spelling
        idle(project, first)
        assert rivals() == []
        assert one.json("session_conflict", path=LOGIN)["conflicts"] == []
        assert rivals() == [first]
        one.call("session_end", handoff="Add rate limiting")
        assert rivals() == []
        (handoff,) = two.json("session_start", agentType="cursor")["handoffs"]
        assert handoff["task"] == "Add rate limiting"
        start(two, "cursor", resume=handoff["id"])
        two.call("session_end", outcome="success")
        assert one.json("brief")["handoffs"] == []


def test_the_instructions_and_prompts_teach_the_loop_with_listed_tools(shop):
    with serve(shop) as server:
        client, call = server.client, server.portal.call
        assert [prompt.name for prompt in call(client.list_prompts).prompts] == ["wake_up", "wrap_up"]
        wake_up = call(client.get_prompt, "wake_up", {"goal": "Fix login"}).messages[0].content.text
        wrap_up = call(client.get_prompt, "wrap_up").messages[0].content.text
        with pytest.raises(MCPError, match="Did you mean `wake_up`"):
            call(client.get_prompt, "wakeup")
        assert "Fix login" in wake_up
        assert len(client.instructions.encode()) < 2000
        for text in (client.instructions, f"{wake_up}\n{wrap_up}"):
            named = set(re.findall(r"[a-z]+_\w+", text))
            assert {"explore_symbol", "explore_context", "context_auto_inject"} <= named
            assert named <= {tool.name for tool in listed_tools()}


def test_a_person_can_work_a_handoff_from_the_command_line(shop):
    task = shop.json("handoff", "create", "Port the cart", "--pending", "totals", "--pending", "tax")["id"]
    session = shop.json("session", "start", "--resume", task)["sessionId"]
    shop.palace("session", "log", session, "file_edit", LOGIN)
    assert shop.json("session", "--active")["sessions"][0]["files"] == [LOGIN]
    assert "human edited" in shop.palace("brief", LOGIN).stdout
    shop.palace("session", "end", session, "--handoff", "Only tax is left")
    assert shop.json("session", "show", session)["activities"][0]["target"] == LOGIN
    assert "Only tax is left" in shop.palace("handoff").stdout
    assert shop.json("handoff", "accept", task)["status"] == "accepted"
    shop.palace("handoff", "complete", task, "--summary", "Ported")
    assert shop.json("handoff", "show", task)["summary"] == "Ported"
