"""The official client against the real server."""

import pytest
from mcp.shared.exceptions import MCPError

from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.server import serve

CART = 'class Cart:\n    def total(self):\n        """Add it up."""\n        return sum(self.prices)\n'


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("shop"))
    repo.write("shop/cart.py", CART)
    repo.write("shop/año nuevo.py", "def celebrate():\n    pass\n")
    repo.write("shop/rates.py", "".join(f"def rate_{n}():\n    return {n}\n" for n in range(800)))
    with serve(repo) as connected:
        yield connected


def test_a_repository_never_scanned_and_a_file_written_a_moment_ago(repo):
    for number in range(150):
        repo.write(f"notes/{number}.txt", f"note {number}\n")
    repo.write("cart.py", CART)
    with serve(repo, "--tools", "all") as client:
        assert "explore_file" in [tool.name for tool in client.tools()]
        assert not (repo.root / ".palace/index/scan.json").exists()
        assert client.json("explore", query="cart total")["results"][0]["path"] == "cart.py"
        assert client.progress and client.progress == sorted(set(client.progress))
        repo.write("refund.py", "def refund_order():\n    pass\n")
        assert "def refund_order" in client.call("explore", query="refund order")
        assert "return sum(self.prices)" in client.call("explore_context", task="cart total")
    assert not list(repo.root.glob(".palace/outputs/context-pack.*"))


def test_only_the_main_tools_are_listed(client):
    tools = {tool.name: tool for tool in client.tools()}
    assert "explore_file" not in tools
    assert tools["explore"].annotations.read_only_hint
    assert {tool.annotations.open_world_hint for tool in tools.values()} == {False}
    assert "explore_context" in client.client.instructions


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("explore", {"query": "cart total", "room": None}, "shop/cart.py"),
        ("explore_context", {"goal": "cart total", "again": True}, "sum(self.prices)"),
        ("explore_rooms", {}, "shop"),
        ("explore_file", {"file": "./shop/cart.py"}, "def total(self)"),
        ("explore_symbol", {"name": "Cart.total"}, "sum(self.prices)"),
        ("explore_symbols", {"query": "celebrate"}, "shop/año nuevo.py"),
    ],
)
def test_each_tool_answers_in_markdown_and_json(client, tool, arguments, expected):
    assert expected in client.call(tool, **arguments)
    assert expected in str(client.json(tool, **arguments))


def test_answers_fit_and_say_what_they_left_out(client):
    text = client.call("explore_file", path="shop/rates.py")
    assert 1800 < estimate_tokens(text) <= 2000
    assert "Left out: symbols" in text
    outline = client.json("explore_file", path="shop/rates.py", max_tokens=400)
    assert len(outline["symbols"]) + outline["omitted"]["symbols"] == 800
    assert estimate_tokens(client.call("explore_context", goal="rate", maxTokens=600)) <= 600


def test_failures_say_how_to_mend_them(client):
    assert "Did you mean `query`?" in client.error("explore", querry="cart")
    with pytest.raises(MCPError, match="Did you mean `explore`") as unknown:
        client.call("exploer")
    assert unknown.value.code == -32602
    assert "nowhere.py" in client.error("explore_file", path="nowhere.py")
    assert "needs at least" in client.error("explore", query="cart", maxTokens=1)
    assert "bug in Palace" not in client.error("explore_context", goal="cart", maxTokens=1)


def test_resources(client):
    assert "def celebrate" in client.read("palace://files/shop/a%C3%B1o%20nuevo.py")
    room = client.json("explore_file", path="shop/cart.py")["room"]
    assert "shop/rates.py" in client.read(f"palace://rooms/{room}")
    with pytest.raises(MCPError, match="nowhere"):
        client.read("palace://files/nowhere.py")
