"""An agent's whole loop over stdio, with only the tools that are listed by default."""

import json

from palace_outputs.tokens import estimate_tokens
from support.server import serve

DEFAULT_TOOLS = """explore explore_context explore_rooms explore_symbol explore_impact explore_callers store
recall recall_review brief session_start session_log session_conflict session_end context_auto_inject
scope_explain store_postmortem explore_uses explore_history"""
FILE = "shop/auth/login.py"


def test_the_default_tools_are_few_and_finish_a_task(shop):
    with serve(shop) as client:
        tools = [tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in client.tools()]
        assert {tool["name"] for tool in tools} == set(DEFAULT_TOOLS.split())
        assert estimate_tokens(json.dumps({"tools": tools})) <= 3500

        session = client.json("session_start", agentType="editor", goal="Lock accounts")["sessionId"]
        client.call("session_log", sessionId=session, kind="file_edit", target=FILE, outcome="success")
        client.call("store", content="Users may be inactive", kind="learning", scope="file", scopePath=FILE)
        assert client.json("session_conflict", path=FILE)["conflicts"] == []
        client.call("store_postmortem", title="Locked out", whatHappened="All were.", affectedFiles=[FILE])
        context = client.call("context_auto_inject", filePath=FILE, maxTokens=2000, includeFailures=True)
        assert context.index("Locked out") < context.index("Users may be inactive")
        assert "Users may be inactive" in client.call("scope_explain", filePath=FILE)
        client.call("session_end", outcome="partial", handoff="Add the unlock path")
        assert "Add the unlock path" in client.call("session_start", agentType="reviewer")
