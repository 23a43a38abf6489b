"""Each command reaches its operation, and shows its answer both ways."""

import pytest

from palace_outputs.tokens import estimate_tokens
from support.schemas import validated

CART = "class Cart:\n    def total(self):\n        return sum(self.prices)\n"


@pytest.fixture
def shop(repo):
    repo.write("shop/cart.py", CART)
    repo.write("shop/pay.py", "from shop.cart import Cart\n\n\ndef pay():\n    return Cart().total()\n")
    repo.commit()
    return repo


def test_scan_check_and_status(shop):
    assert "palace scan" in shop.palace("check", code=1).stdout
    assert "Indexed 2 files" in shop.palace("scan").stdout
    assert shop.json("check", "--strict")["scanId"] == shop.json("scan", "--full")["scanId"]
    shop.write("shop/cart.py", CART + "# more\n")
    assert "modified shop/cart.py" in shop.palace("check", code=1).stdout
    assert "stale, 1 file changed" in shop.palace("status").stdout
    assert shop.json("status")["fresh"] is False


def test_init(shop):
    assert ".palace/palace.jsonc" in shop.json("init")["written"]
    assert "--force" in shop.palace("init").stdout


def test_explore(shop):
    assert "2 │     def total(self):" in shop.palace("explore", "cart", "total").stdout
    assert len(shop.json("explore", "-", "--limit", "1", stdin="cart total\n")["results"]) == 1
    room = shop.json("explore", "--rooms")["rooms"][0]["name"]
    assert "shop/cart.py" in shop.palace("explore", "--rooms", "--room", room).stdout


def test_a_pack_is_written_and_summarised(shop):
    summary = shop.palace("explore", "cart total", "--full").stdout
    assert "of 8,000 tokens" in summary and "self.prices" not in summary
    assert summary.endswith("Written to .palace/outputs/context-pack.json\n")
    validated((shop.root / ".palace/outputs/context-pack.json").read_text("utf-8"))
    assert "still holds" in shop.palace("check", "--pack").stdout
    shop.write("shop/cart.py", CART.replace("sum", "max"))
    assert shop.json("check", "--pack", ".palace/outputs/context-pack.json", code=1)["brokenExcerpts"]


def test_a_markdown_pack_and_its_json_both_fit(shop):
    flags = ["--full", "--format", "markdown", "--max-tokens", "500", "--json"]
    printed = shop.palace("explore", "cart total", *flags).stdout
    written = (shop.root / ".palace/outputs/context-pack.md").read_text("utf-8")
    assert "return sum(self.prices)\n```" in written
    assert validated(printed)["budget"]["maxTokens"] == 500
    assert max(estimate_tokens(printed), estimate_tokens(written)) <= 500


def test_ci(shop):
    shop.write(".palace/palace.jsonc", '{"guardrails": {"readOnlyGlobs": ["shop/cart.py"]}}')
    shop.commit()
    shop.write("shop/cart.py", CART.replace("sum", "max"))
    shop.commit()
    diff = ["--diff", "HEAD~1..HEAD"]
    assert "- modified shop/cart.py" in shop.palace("ci", "signal", *diff, "--format", "markdown").stdout
    assert shop.json("ci", "signal", *diff)["violations"]
    assert "shop/cart.py is read-only" in shop.palace("ci", "verify", *diff, code=1).stdout
    assert shop.json("ci", "collect", *diff)["scope"]["mode"] == "diff"


def test_warnings_go_to_stderr_and_a_refusal_to_heal_exits_1(shop):
    shop.write(".palace/palace.jsonc", '{"autoHeal": false, "exclud": []}')
    done = shop.palace("explore", "cart", "--json", code=1)
    assert done.stdout == ""
    assert "warning:" in done.stderr and "palace scan" in done.stderr
