"""What comes first, when something else matches the same words."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from palace import Palace
from palace.retrieval.pack.chunk_features import CHUNK_FEATURES
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.weights import committed_weights
from support.repo import Repo
from support.shop import build

RETRIES = 'def retry(job):\n    """Retry a failed job with backoff."""\n    return job.retry_limit\n'


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    repo = build(Repo.create(tmp_path_factory.mktemp("ranking")))
    repo.write("shop/jobs/runner.py", RETRIES)
    repo.write("tests/test_runner.py", "def test_retry_backoff():\n    assert retry(failed_job)\n")
    repo.write("docs/jobs.md", "# Jobs\n\nA failed job is retried with backoff.\n")
    repo.write("config/jobs.yaml", "retry_limit: 3\nqueue_depth: 9\n")
    for version in ("v1", "v2"):
        repo.write(f"shop/api/{version}/orders.py", "def cancel_order(order):\n    order.cancel()\n")
    sender = "def send_receipt(order):\n    return letterhead() + order.receipt\n"
    repo.write("shop/mail.py", f"from shop.paper import letterhead\n\n{sender}")
    repo.write("shop/paper.py", "def letterhead():\n    return 'Shop Ltd'\n\n\ndef unrelated():\n    pass\n")
    repo.commit()
    return repo


@pytest.fixture(scope="module")
def palace(jobs):
    with Palace(jobs.root) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("retry a failed job with backoff", "shop/jobs/runner.py"),
        ("tests for retrying a failed job", "tests/test_runner.py"),
        ("test_retry_backoff", "tests/test_runner.py"),
        ("docs on retrying a failed job", "docs/jobs.md"),
        ("config key retry_limit", "config/jobs.yaml"),
        ("queue_depth", "config/jobs.yaml"),
        ("runner", "shop/jobs/runner.py"),
        ("cancel an order", "shop/api/v2/orders.py"),
        ("cancel an order in v1", "shop/api/v1/orders.py"),
    ],
)
def test_the_kind_of_file_that_is_asked_for_comes_first(palace, query, path):
    assert palace.explore(query)["results"][0]["path"] == path


def test_explain_gives_shares_that_add_up_to_the_score(jobs):
    (result,) = jobs.json("explore", "retry a failed job", "--explain", "--limit", "1")["results"]
    assert result["why"]
    assert sum(result["signals"].values()) == pytest.approx(result["score"], abs=0.15)
    assert "title_best_chunk" in jobs.palace("explore", "retry a failed job", "--explain").stdout
    assert "title_best_chunk" not in jobs.palace("explore", "retry a failed job").stdout


def test_a_pack_holds_the_definitions_that_its_best_symbol_needs(palace):
    files = palace.pack("send_receipt")["files"]
    assert files[0]["path"] == "shop/mail.py"
    assert "letterhead" in [e["symbol"] for f in files if f["path"] == "shop/paper.py" for e in f["excerpts"]]


def test_every_feature_has_a_weight_and_no_weight_is_left_over():
    assert set(committed_weights()["files"]) == {feature.name for feature in FILE_FEATURES}
    assert list(committed_weights()["chunks"]) == [feature.__name__ for feature in CHUNK_FEATURES]


def test_the_fitting_script_writes_weights_from_a_case_file(jobs, tmp_path):
    case = {"corpus": str(jobs.root), "gold": ["shop/jobs/runner.py"]}
    case |= {
        "query": "Failed jobs\nThey retry with no backoff",
        "gold_symbols": ["shop/jobs/runner.py::retry"],
    }
    (tmp_path / "cases.jsonl").write_text(json.dumps(case))
    script = Path(__file__).parents[1] / "benchmarks" / "quality.py"
    command = [sys.executable, script, tmp_path / "cases.jsonl", "--write", tmp_path / "weights.json"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "Acc@1 100.0" in printed
    assert "pack holds every changed symbol 100.0" in printed
    fitted = json.loads((tmp_path / "weights.json").read_text())["files"]
    assert fitted["title_best_chunk"] != list(committed_weights()["files"]["title_best_chunk"])
    assert fitted["is_test"] == list(committed_weights()["files"]["is_test"])
