"""Notes and queries that broke similar tools, through a real server."""

import pytest

from palace.memory.records import NOTES_PATH, Record
from palace.project import Project
from support.repo import Repo
from support.server import serve
from support.shop import build

NOTES = [
    "cart.total() ignores coupons",
    "Shop::open must run first",
    "Use dry-run before deploying",
    "处理订单退款请求时要加锁",
    "결제 모듈은 환불을 지원하지 않는다",
    "Платежи обрабатываются ночью",
    "The café closes early",
]


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return build(Repo.create(tmp_path_factory.mktemp("recall")))


@pytest.fixture(scope="module")
def client(repo):
    with Project(repo.root) as project, project.memory.shared.transaction():
        for code in range(75000, 77000):
            project.memory.shared.add(
                Record.new("learning", NOTES_PATH, f"The gateway fails with ERR_{code} on retry")
            )
    with serve(repo) as connection:
        for note in NOTES:
            connection.call("store", content=note)
        yield connection


def contents(client, query, **arguments):
    return [record["content"] for record in client.json("recall", query=query, **arguments)["records"]]


def test_punctuation_and_other_scripts(client):
    queries = ["cart.total()", "Shop::open", "dry-run", "退款", "환불", "платеж", "cafe"]
    assert [contents(client, query)[0] for query in queries] == NOTES
    for query in ("why isn't it saved?", '"half', "NOT", "a:b (c", "^"):
        assert contents(client, query) == []
    assert contents(client, "*")


@pytest.mark.parametrize("query", ["ERR_75700", "why does the gateway fail with ERR_75700?", "75700"])
def test_an_exact_code_is_first(client, query):
    assert "ERR_75700" in contents(client, query)[0]


def test_only_the_correction_is_recalled(client):
    old = client.json("store", content="The admin listens on port 8080")["id"]
    client.call("store", content="The admin listens on port 9443", supersedes=old)
    assert contents(client, "admin port") == ["The admin listens on port 9443"]


def test_every_spelling_of_a_path_is_one(client, repo):
    client.call("store", content="Rates come from the bank", scope="file", scopePath="./web/rate.ts")
    for spelling in ("web/rate.ts", "web\\rate.ts", str(repo.root / "web/rate.ts")):
        assert contents(client, None, scopePath=spelling) == ["Rates come from the bank"]
