"""A request finds its handler, and is a use of it."""

import pytest

from tests.support.repo import Repo
from tests.support.tools import Tools

FILES = {
    "server/views.py": """from flask import Flask

from server.rules import later

API = "/api"
app = Flask(__name__)


@app.get("/api/loans/<int:id>/renew")
def preview(id):
    return "Would you like to renew this loan? Post to the loans api."


@app.post("/api/loans/<int:id>/renew")
def extend(id):
    return later(id)


@app.post("/api/loans/all/renew")
def extend_all():
    return ""
""",
    "server/rules.py": "def later(id):\n    return id\n",
    "server/loans_api.py": "def renew_loans(api):\n    return api.post_renew_loans(42)\n",
    "web/client.ts": """export function again(id: number) {
  return fetch(`/api/loans/${id}/renew?now=1`, { method: "POST" });
}
export const look = (id: number) => fetch("/api/loans/" + id + "/renew");
export const based = (id: number) => http.post(`/loans/${id}/renew`);
""",
    "tests/test_one.py": """from server.constants import API


def test_it(client):
    url = f"{API}/loans/7/renew"
    client.post(url)
""",
    "server/constants.py": 'API = "/api"\n',
    "tests/test_many.py": 'def test_it(client):\n    client.post("/api/loans/all/renew")\n',
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("requests"))
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit()
    tools = Tools(repo, "explore")
    with tools.project:
        yield tools


@pytest.mark.parametrize(
    ("query", "handler"),
    [
        ("POST /api/loans/42/renew", "extend"),
        ("GET http://localhost:5000/api/loans/42/renew?x=1", "preview"),
        ("Why does POST /api/loans/all/renew give a 500?", "extend_all"),
    ],
)
def test_a_request_finds_its_handler_first(server, query, handler):
    first = server.json("explore", query=query)["results"][0]
    assert (first["path"], first["lines"][0]["symbol"]) == ("server/views.py", handler)
    assert first["why"].startswith("handles ")
    packed = server.json("explore_context", goal=query)["files"][0]
    assert packed["path"] == "server/views.py"
    assert handler in [excerpt["symbol"] for excerpt in packed["excerpts"]]


def test_a_url_is_a_use_of_the_handler_that_its_method_and_path_reach(server):
    def uses(symbol):
        return [
            (u["path"], u["line"], u["resolved"]) for u in server.json("explore_uses", symbol=symbol)["uses"]
        ]

    assert uses("extend") == [
        ("web/client.ts", 2, True),
        ("web/client.ts", 5, False),
        ("tests/test_one.py", 6, True),
    ]
    assert uses("preview") == [("web/client.ts", 4, True)]
    assert uses("extend_all") == [("tests/test_many.py", 2, True)]
    callers = server.json("explore_callers", symbol="extend")["callers"]
    assert [each["symbol"] for each in callers] == ["again", "test_it"]


def test_the_tests_that_request_a_route_are_the_ones_to_run(server):
    for target in ("extend", "later"):
        assert server.json("explore_impact", target=target)["tests"][0] == "tests/test_one.py"
    assert set(server.json("explore_impact", target="server/views.py")["tests"]) == {
        "tests/test_one.py",
        "tests/test_many.py",
    }
