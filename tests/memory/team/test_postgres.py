"""A team's memory in PostgreSQL."""

import os
import runpy
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import httpx2
import pytest

from palace.memory.storage.locations import team_address
from palace.operations.admin.transfer import export_text, import_data
from support.http import connect, post, serve_http
from support.repo import Repo
from support.server import serve
from support.shop import build
from support.tools import Tools

TESTS = Path(__file__).parents[2]
LOGIN = "shop/auth/login.py"
ROTATION = "OAuth access tokens expire hourly, so the client rotates them."


def clone(folder, remote):
    repo = build(Repo.create(folder))
    repo.git("remote", "add", "origin", remote)
    return repo


def test_clones_share_memory_by_their_remote_and_judge_anchors_alone(postgres, tmp_path, monkeypatch):
    monkeypatch.delenv("PALACE_PROJECT")
    one = clone(tmp_path / "one", "git@example.com:Acme/shop.git")
    two = clone(tmp_path / "elsewhere/two", "https://ada@example.com:443/acme/shop/")
    stranger = clone(tmp_path / "three", "https://example.com/acme/warehouse")
    two.write(LOGIN, "def login(user, password):\n    return None\n")
    with serve(one) as first, serve(two) as second, serve(stranger) as third:
        first.call("session_start", agentType="cursor")
        first.call(
            "store", content="Passwords are compared in constant time", scopePath=LOGIN, symbol="login"
        )
        first.call("session_log", kind="file_edit", target=str(one.root / LOGIN))
        first.call("handoff_create", task="Finish the lockout")

        def sees(server):
            anchors = [note["anchor"] for note in server.json("recall", query="passwords")["records"]]
            conflicts = server.json("session_conflict", path=LOGIN)["conflicts"]
            return anchors, len(conflicts), len(server.json("handoff_list")["handoffs"])

        assert [sees(second), sees(first), sees(third)] == [
            (["changed"], 1, 1),
            (["current"], 0, 1),
            ([], 0, 0),
        ]
    assert not (one.root / ".git/palace/memory.db").exists()
    assert "PALACE_PROJECT" in build(Repo.create(tmp_path / "lone")).palace("store", "x", code=2).stderr


def test_an_export_moves_in_whole_and_survives_dump_and_restore(postgres, tools, monkeypatch):
    export = (TESTS / "memory/fixtures/format-1.jsonl").read_bytes()
    import_data(tools.project, export, "an export")
    expected = export.decode().split("\n")[1:-1]
    assert export_text(tools.project).split("\n")[1:] == expected
    dump = postgres.run("pg_dump", "--schema=palace", "--no-owner", os.environ["PALACE_MEMORY_URL"])
    for script in (dump, (TESTS / "memory/fixtures/postgres-format-1.sql").read_text("utf-8")):
        monkeypatch.setenv("PALACE_MEMORY_URL", url := postgres.new_database())
        postgres.sql(url, script)
        with (restored := Tools(Repo(tools.project.workspace.root))).project:
            assert export_text(restored.project).split("\n")[1:] == expected
            assert restored.json("recall", query="退款")["records"][0]["anchor"] == "current"
            restored.call("store", content="It can be written to")


def test_through_pgbouncer_in_transaction_mode(postgres, shop, monkeypatch):
    postgres.sql(postgres.url("postgres"), "CREATE ROLE pooled LOGIN")
    direct = postgres.new_database("pooled")
    with postgres.pooled(direct) as url:
        monkeypatch.setenv("PALACE_MEMORY_URL", url)
        with serve(shop) as server, ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda n: server.call("store", content=f"Refund rule {n}"), range(8)))
            assert len(server.json("recall", query="refund")["records"]) == 8
        assert shop.palace("export").stdout.count("Refund rule") == 8
    assert postgres.sql(direct, "SELECT count(*) FROM palace.records WHERE kind = 'learning'") == "8\n"
    assert postgres.sql(direct, "SELECT count(*) FROM pg_tables WHERE schemaname = 'public'") == "0\n"


def test_a_newer_format_is_refused(postgres, shop):
    shop.palace("store", "A note")
    postgres.sql(os.environ["PALACE_MEMORY_URL"], "INSERT INTO palace.formats VALUES (99)")
    assert "format 99" in shop.palace("recall", code=2).stderr


@pytest.mark.skipif(not find_spec("psycopg"), reason="the `postgres` extra is not installed")
@pytest.mark.parametrize("password", ["hunter@secret22", "hunter/secret22", "hunter%secret22"])
def test_a_password_that_breaks_the_url_is_not_repeated(password, monkeypatch, request):
    monkeypatch.setenv("PALACE_MEMORY_URL", f"postgresql://ada:{password}@127.0.0.1:1/team")
    message = request.getfixturevalue("tools").error("store", content="x")
    assert ("percent-encoded" in message, "hunter" in message, "secret22" in message) == (True, False, False)
    monkeypatch.setenv("PALACE_MEMORY_URL", f"postgresql://127.0.0.1:1/team?password={password}")
    assert team_address() == "postgresql://127.0.0.1:1/team"


def test_while_it_is_away_code_is_answered_and_writes_fail_clearly(postgres, shop, monkeypatch):
    monkeypatch.setenv("PALACE_MEMORY_URL", os.environ["PALACE_MEMORY_URL"].replace("@", ":hunter22@"))
    token = shop.palace("team", "token", "ada").stdout.strip()
    shop.palace("team", "grant", "ada", "/", "write")
    with serve_http(shop) as url, connect(url, token) as ada:
        ada.call("store", content="Before the outage")
        postgres.stop()
        try:
            for answer in (ada.call("explore_context", goal="login"), ada.call("explore", query="login")):
                assert "def login" in answer
                assert "Memory is unavailable" in answer
            assert "Nothing was changed" in ada.error("store", content="During the outage")
            assert post(url, "never seen").status_code == 503
            assert httpx2.get(url.replace("/mcp", "/health"), trust_env=False).json()["status"] == "degraded"
            assert "Memory is unavailable" in shop.palace("explore", "login", "--full").stderr
            refused = shop.palace("store", "x", code=2).stderr
            assert "Can't reach" in refused
            assert "hunter22" not in refused + shop.palace("status").stdout
        finally:
            postgres.start()


@pytest.mark.skipif(not find_spec("onnxruntime"), reason="the `semantic` extra is not installed")
def test_meaning_is_searched_in_pgvector_and_without_it_keywords_are(postgres, shop, monkeypatch):
    monkeypatch.delenv("PALACE_MODEL")
    with (tools := Tools(shop)).project:
        for text in (ROTATION, "The invoice export is slow"):
            tools.call("store", content=text)
        assert tools.json("recall", query="how do we renew credentials")["records"][0]["content"] == ROTATION
        assert tools.json("embedding_sync", force=True)["embeddedCount"] == 2
    assert postgres.sql(os.environ["PALACE_MEMORY_URL"], "SELECT count(*) FROM palace.vectors") == "2\n"
    dump = postgres.run("pg_dump", "--schema=palace", "--no-owner", os.environ["PALACE_MEMORY_URL"])
    monkeypatch.setenv("PALACE_MEMORY_URL", url := postgres.new_database())
    postgres.sql(url, f"CREATE EXTENSION vector;\n{dump}")
    with (tools := Tools(shop)).project:
        assert tools.json("embedding_sync")["addedCount"] == 0
        assert tools.json("recall", query="how do we renew credentials")["records"][0]["content"] == ROTATION
    postgres.sql(postgres.url("postgres"), "CREATE ROLE plain LOGIN")
    monkeypatch.setenv("PALACE_MEMORY_URL", postgres.new_database("plain"))
    with (tools := Tools(shop)).project:
        tools.call("store", content=ROTATION)
        answer = tools.json("recall", query="tokens")
        assert (len(answer["records"]), "no pgvector" in answer["caveat"]) == (1, True)


def test_replicas_lose_no_write_across_a_crash(postgres, shop):
    load = runpy.run_path(str(TESTS / "benchmarks/team_load.py"))["load"]
    result = load(postgres, shop, clients=8, writes=160)
    assert (result.acknowledged, result.missing) == (160, 0)
    assert result.refused > 0
