"""Search by meaning, with the real model and LanceDB."""

import itertools
import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec

import pytest

from palace.memory.records import NOTES_PATH, Record
from support.server import serve

pytestmark = pytest.mark.skipif(not find_spec("lancedb"), reason="the `semantic` extra is not installed")

QUESTION = "how do we renew credentials"
ROTATION = "OAuth access tokens expire hourly, so the client rotates them using its refresh token."
PARTS = [
    *("invoice export", "search page", "image resizer", "mail queue", "admin panel"),
    *("nightly backup", "price cache", "checkout form", "login screen", "audit log"),
]
HABITS = [
    *("is slow on large accounts", "needs a database index", "was rewritten in March", "has flaky tests"),
    *("reads its settings at start-up", "must run in UTC", "logs too much", "is behind a feature flag"),
    *("times out after 30 seconds", "depends on Redis", "breaks on empty input", "has no owner"),
    *("is deployed on Fridays", "ignores letter case", "uses too much memory", "shows dates wrongly"),
    *("is translated into German", "retries three times", "rounds half to even", "lacks documentation"),
]


@pytest.fixture(autouse=True)
def real_model(monkeypatch):
    monkeypatch.delenv("PALACE_MODEL")


def fill(tools, texts):
    store = tools.project.memory.shared
    with store.transaction():
        return [store.add(Record.new("learning", NOTES_PATH, text)) for text in texts]


def first(client, query, tool="recall"):
    answer = client.json(tool, query=query)
    assert not answer["caveat"]
    return [record["content"] for record in answer["records"][:1]]


def test_a_note_that_shares_no_word_is_found_among_200_others(tools):
    fill(tools, (f"The {part} {habit}." for part, habit in itertools.product(PARTS, HABITS)))
    note = tools.json("store", content=ROTATION)["id"]
    for tool in ("recall", "search_semantic", "search_hybrid"):
        assert first(tools, QUESTION, tool) == [ROTATION]
    assert json.loads(tools.call("mempalace_search", query=QUESTION))["results"][0]["drawer_id"] == note
    assert json.loads(tools.call("search_memories", query=QUESTION))["results"][0]["id"] == note
    found = json.loads(tools.call("me_memory_search", semantic=QUESTION, fulltext="OAuth"))
    assert (found["results"][0]["id"], found["search_mode"]) == (note, "hybrid")
    assert not tools.json("search_semantic", query=QUESTION, kinds=["idea"])["records"]


def test_an_exact_code_is_first_among_2000_near_twins(tools):
    fill(
        tools,
        (f"The payment worker fails with ERR_{75000 + n} when the ledger is locked." for n in range(2000)),
    )
    assert tools.json("embedding_sync")["embeddedCount"] == 2000
    for code in ("ERR_75700", "ERR_75001", "ERR_76999"):
        assert code in first(tools, code)[0]
        assert code in first(tools, f"payment worker fails with {code}")[0]


def test_edits_retirement_and_deletion_reach_the_vectors(tools):
    (note, other) = fill(tools, ["Bananas are stored in the cold room.", "Fruit is kept chilled."])
    assert [record["id"] for record in tools.json("search_similar", id=note.id)["records"]] == [other.id]
    tools.project.memory.update(note, body=ROTATION)
    assert tools.json("embedding_stats")["embeddedCount"] == 1
    assert first(tools, QUESTION) == [ROTATION]
    tools.call("recall_archive", id=note.id)
    assert first(tools, QUESTION) == []
    tools.project.memory.delete([note])
    assert tools.json("embedding_sync", force=True)["addedCount"] == 1


def test_a_team_note_is_found_by_meaning_and_git_stays_clean(tools, shop):
    tools.call("store", content=ROTATION, share=True)
    shop.commit()
    assert first(tools, QUESTION) == [ROTATION]
    assert shop.git("status", "--porcelain") == ""


def test_two_servers_see_each_other_and_lost_vectors_come_back(shop):
    vectors = shop.root / ".git/palace/vectors"
    with serve(shop) as one, serve(shop) as two, ThreadPoolExecutor() as pool:

        def work(server, part, note):
            for habit in HABITS[:6]:
                server.call("store", content=f"The {part} {habit}.")
                assert first(server, f"{part} {habit}") == [f"The {part} {habit}."]
            server.call("store", content=note)

        cold = "Bananas are kept in the refrigerator."
        list(pool.map(work, (one, two), PARTS, (ROTATION, cold)))
        assert (first(two, QUESTION), first(one, "where is fruit chilled")) == ([ROTATION], [cold])
        shutil.rmtree(vectors)
        assert first(one, QUESTION) == [ROTATION]
        for file in vectors.rglob("*.*"):
            if file.is_file():
                file.write_bytes(b"damaged")
        assert first(two, QUESTION) == [ROTATION]


def test_many_small_updates_leave_few_files(tools, shop):
    for number in range(30):
        fill(tools, [f"Shelf {number} holds bananas."])
        first(tools, "fruit")
    assert len(list((shop.root / ".git/palace/vectors").rglob("data/*.lance"))) <= 8


def test_a_model_that_is_missing_falls_back_and_says_so(tools, monkeypatch, tmp_path):
    monkeypatch.setenv("PALACE_MODEL", str(tmp_path))
    fill(tools, [ROTATION])
    answer = tools.json("search_semantic", query="refresh token")
    assert answer["records"][0]["content"] == ROTATION
    assert "Keywords only" in answer["caveat"]
    assert "no tokenizer.json" in answer["caveat"]


def test_offline_with_no_model_falls_back_and_says_so(shop, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    shop.palace("store", ROTATION)
    answer = shop.json("recall", "refresh token")
    assert (len(answer["records"]), answer["caveat"][:13]) == (1, "Keywords only")


def test_a_folder_can_be_the_model(tools, monkeypatch):
    from huggingface_hub import hf_hub_download

    from palace.semantic.model import DEFAULT_MODEL

    files = [hf_hub_download(DEFAULT_MODEL, name) for name in ("onnx/model.onnx", "tokenizer.json")]
    monkeypatch.setenv("PALACE_MODEL", files[1].removesuffix("tokenizer.json"))
    fill(tools, [ROTATION])
    assert first(tools, QUESTION) == [ROTATION]


@pytest.mark.parametrize("command", [["scan"], ["check"], ["store", "x"], ["session", "start", "me"]])
def test_only_searches_load_it(shop, command):
    shop.palace("store", ROTATION)
    program = [sys.executable, "-P", "-X", "importtime", "-m", "palace", *command]
    done = subprocess.run(program, cwd=shop.root, capture_output=True, text=True)
    assert done.returncode < 2
    assert "palace.project" in done.stderr
    assert not any(name in done.stderr for name in ("lancedb", "onnxruntime", "numpy"))
