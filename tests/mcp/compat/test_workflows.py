"""What each protocol's instructions tell an agent to do, played against real servers."""

import pytest

from support.foreign import Foreign, column
from support.repo import Repo
from support.server import serve

pytestmark = pytest.mark.slow

LANE = {"wing": "repo", "room": "task-handoff"}


def task(stage, key, agent, detail):
    return f'[TASK:{stage}] {key} | Move invoices\n\nwriter_agent: {agent}\nvisible_to: ["*"]\n{detail}'


def test_two_agents_pass_a_task_through_the_lane_and_report_friction(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "hotfix"))
    with (
        serve(repo, "--tools", "mempalace,thinking") as first,
        serve(Repo(tmp_path / "hotfix"), "--tools", "mempalace") as second,
    ):
        claude, gemini = Foreign(first, "mempalace_"), Foreign(second, "mempalace_")
        assert {"mempalace_search", "sequentialthinking"} <= {tool.name for tool in first.tools()}
        plan = Foreign(first).sequentialthinking(
            thought="Queue the invoices", nextThoughtNeeded=False, thoughtNumber=1, totalThoughts=1
        )
        begun = task("ongoing", "inv-7", "claude", "next: write the consumer")
        drawer = claude.add_drawer(**LANE, content=begun)["drawer_id"]
        claude.add_drawer(wing="transcripts", room="monday", content="[TASK:ongoing] is how a task starts")
        claude.diary_write(agent_name="claude", entry="DID:producer")
        claude.kg_add(subject="repo", predicate="queues with", object="NATS")

        assert gemini.status()["wings"] == {"hotfix": 2, "transcripts": 1, "wing_claude": 1}
        sweep = {"query": "[TASK:ongoing]", "wing": "hotfix", "room": "task-handoff"}
        assert [(r["drawer_id"], r["text"]) for r in gemini.search(**sweep)["results"]] == [(drawer, begun)]
        assert gemini.diary_read(agent_name="gemini", last_n=3)["entries"] == []
        assert column(gemini.kg_query(entity="repo")["facts"], "object") == ["NATS"]
        assert plan["savedAs"] in second.call("recall", query="queue invoices")
        resumed = task("checkpoint", "inv-7", "gemini", "progress: the consumer compiles")
        assert gemini.update_drawer(drawer_id=drawer, content=resumed)["drawer_id"] == drawer
        assert column(claude.search(query="[TASK:ongoing]", **LANE)["results"], "text") == [resumed]
        brief = first.call("session_start", agentType="claude")
        assert drawer in brief and "Move invoices" in brief

        gemini.update_drawer(drawer_id=drawer, content=task("done", "inv-7", "gemini", "outcome: merged"))
        assert claude.search(query="[TASK:ongoing]", **LANE)["results"] == []
        assert column(first.json("handoff_list", status="all")["handoffs"], "status") == ["completed"]

        native = first.json("handoff_create", task="Retire the cron job", pending=["tell ops"])["id"]
        still_open = {native}
        for number in range(18):
            stage = "done" if number >= 7 else ("ongoing", "checkpoint")[number % 2]
            added = claude.add_drawer(**LANE, content=task(stage, f"job-{number}", "claude", "next: test"))
            still_open |= {added["drawer_id"]} if stage != "done" else set()
        found = gemini.search(**sweep)["results"]
        assert (len(found), gemini.list_drawers(**LANE)["total"]) == (8, 20)
        assert set(column(found, "drawer_id")) == still_open
        assert any("Retire the cron job" in text and "tell ops" in text for text in column(found, "text"))

        for room, title, severity in (
            ("tool", "Slow linter", "severity: low"),
            ("tool", "Formatter eats comments", "severity: high"),
            ("prompt", "Vague step", ""),
        ):
            report = f"FRICTION: {title}\n\nwriter_agent: gemini\n{severity}"
            filed = gemini.add_drawer(wing="harness-friction", room=room, content=report)
            assert filed["stored_in"] == "personal memory"
        assert "d_missing" in gemini.error("get_drawer", drawer_id="d_missing")

    reports = Repo.create(tmp_path / "curator").json("export", "--friction")["reports"]
    assert [(report["category"], report["severity"], report["title"]) for report in reports] == [
        ("prompt", "med", "Vague step"),
        ("tool", "high", "Formatter eats comments"),
        ("tool", "low", "Slow linter"),
    ]


def test_what_is_wrapped_up_is_there_on_waking_in_another_project(repo, tmp_path):
    habit = {"subject": "claude-code", "predicate": "drifts toward"}
    with serve(repo, "--tools", "mempalace") as server:
        evening = Foreign(server, "mempalace_")
        evening.add_drawer(wing="ada", room="sessions", content="We settled the release cadence: monthly.")
        # Before the agent has a diary, as on a first day.
        evening.kg_add(**habit, object="long answers", valid_from="2020-01-01")
        for day in range(1, 5):
            evening.diary_write(agent_name="claude-code", entry=f"SESSION:2020-01-0{day}|DID:x", topic="wrap")
        evening.kg_invalidate(**habit, object="long answers")
        evening.kg_add(**habit, object="skipping tests")
        facts = evening.kg_query(entity="claude-code")["facts"]
        assert [(f["object"], f["current"]) for f in facts] == [
            ("long answers", False),
            ("skipping tests", True),
        ]
    with serve(Repo.create(tmp_path / "other"), "--tools", "mempalace") as server:
        morning = Foreign(server, "mempalace_")
        status = morning.status()
        assert "diary" in status["protocol"] and "|" in status["aaak_dialect"]
        entries = morning.diary_read(agent_name="claude-code", last_n=3)["entries"]
        assert column(entries, "content") == [f"SESSION:2020-01-0{day}|DID:x" for day in (4, 3, 2)]
        assert column(morning.kg_query(entity="claude-code")["facts"], "object") == ["skipping tests"]
        assert column(morning.search(query="release cadence")["results"], "wing") == ["ada"]


def test_an_agent_looks_around_stores_and_searches_a_tree(repo):
    with serve(repo, "--tools", "memory-engine") as server:
        engine = Foreign(server, "me_memory_")
        assert Foreign(server).me_space_list()["spaces"] == [{"slug": "project", "name": "project"}]
        assert {"treePath": "~", "access": 3, "accessName": "owner"} in engine.context()["access"]
        keys = engine.create(
            tree="/share/decisions/auth",
            name="signing-keys",
            content="Signing keys rotate weekly, and an old one answers KEY_EXPIRED.",
            meta={"type": "decision", "topic": "auth"},
        )
        drafts = [engine.create(tree=f"/share/design/{n}", content=f"Draft {n}")["id"] for n in ("a", "b")]
        by_meaning = engine.search(semantic="when do the keys rotate", limit=10)
        assert column(by_meaning["results"], "id") == [keys["id"]]
        assert by_meaning["note"].startswith("Keywords only")
        assert column(engine.search(fulltext="KEY_EXPIRED")["results"], "id") == [keys["id"]]
        browsed = engine.search(tree="/share/design/*", limit=20, order_by="desc")
        assert column(browsed["results"], "id") == drafts[::-1]
        assert engine.tree(levels=1)["nodes"] == [{"path": "/share", "count": 3}]
        change = {"id": keys["id"], "version_hash": keys["versionHash"], "content": "Keys rotate daily."}
        assert engine.update(**change)["version"] == 2
        assert "Conflict" in engine.error("update", **change)
        assert "Keys rotate daily." in server.call("recall", query="keys", kind="decision")


def test_lessons_are_stored_promoted_resumed_cleared_and_recovered(repo):
    bug = "PHASE 2 build | BUG: the loader hangs FIX: spawn the workers"
    choice = "PHASE 2 build | decisions: checkpoints are kept as safetensors"
    general = "multiprocessing: forking after threads start can hang"
    with serve(repo, "--tools", "vector-memory", "--space", "global") as global_server:
        everywhere = Foreign(global_server)
        with serve(repo, "--tools", "vector-memory") as server:
            local = Foreign(server)
            local.store_memory(content=bug, category="bug-fix", tags=["phase:2", "bug"])
            local.store_memory(content=choice, category="architecture")
            everywhere.store_memory(content=general, category="bug-fix")

            found = local.search_memories(query="decisions PHASE 2", category="architecture", limit=5)
            assert column(found["results"], "content") == [choice]
            assert column(local.search_memories(query="loader")["results"], "tags") == [["phase:2", "bug"]]
            assert local.search_memories(query="forking")["results"] == []
            assert everywhere.search_memories(query="loader")["results"] == []
            assert general in server.call("recall", query="forking")

            assert local.get_memory_stats()["categories"] == {"bug-fix": 1, "architecture": 1}
            assert local.clear_old_memories(days_old=60, max_to_keep=1)["deleted_count"] == 0
            assert local.clear_old_memories(days_old=0, max_to_keep=1)["deleted_count"] == 1
            assert column(local.list_recent_memories(limit=100)["memories"], "content") == [choice]

        repo.write(".palace/notes/seeds.md", "---\nkind: learning\n---\nRandom seeds are fixed per run.\n")
        log = repo.write("decisions.md", f"{bug}\n{choice}\n")
        for file in (repo.root / ".git/palace").glob("memory.db*"):
            file.unlink()
        with serve(repo, "--tools", "vector-memory") as server:
            local = Foreign(server)
            assert local.get_memory_stats()["total_memories"] == 0
            assert local.search_memories(query="random seeds")["count"] == 1
            for line in log.read_text().splitlines() * 2:
                local.store_memory(content=line)
            assert column(local.list_recent_memories()["memories"], "content") == [choice, bug]
        assert column(everywhere.search_memories(query="forking", limit=3)["results"], "content") == [general]
