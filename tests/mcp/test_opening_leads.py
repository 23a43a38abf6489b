"""Opening symbols and ranges, and not sending code twice, with the official client on a real server."""

import re

import pytest

from palace.mcp.sent_code import REMEMBERED_CALLS
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo
from support.server import serve
from support.shop import build

LOGIN = "shop/auth/login.py"
LEDGER = "class Ledger:\n" + "".join(
    f"    def post_{n}(self):\n" + f"        self.write({n}, 'an entry of the ledger')\n" * 5
    for n in range(400)
)
MIGRATE = "def migrate():\n" + "".join(f"    if due({n}):\n        step({n}, 'up')\n" for n in range(600))


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    repo = build(Repo.create(tmp_path_factory.mktemp("leads")))
    repo.write("big/ledger.py", LEDGER)
    repo.write("big/migrate.py", MIGRATE)
    repo.write("big/notice.ts", "// A long notice about the function below.\n" * 400 + "function warn() {}\n")
    repo.write("odd/a b_.py", 'def connect():\n    password = "hunter2-Xy81-zzQ4"\n')
    repo.write("Till.java", "class Till {\n  void ring() {}\n  void ring(int n) {}\n}\n")
    with serve(repo) as connected:
        yield connected


def ranges(answer):
    return [(e["path"], e["source"]["startLine"], e["source"]["endLine"]) for e in answer["sources"]]


def test_a_range_gives_only_its_lines_and_their_symbol(client):
    assert client.call("explore_symbol", name=f"{LOGIN}:9-9") == (
        f"## {LOGIN}\nL9 part of login\n```py\n    return make_token(user)\n```"
    )


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        (f"- {LOGIN}:5-9 login: calls make_token at x.py:3", (LOGIN, 5, 9)),
        (f"`{LOGIN}:5-9` login", (LOGIN, 5, 9)),
        (f"./{LOGIN}:L7-L900", (LOGIN, 7, 9)),
        (f"{LOGIN}:8", (LOGIN, 5, 9)),
        (f"{LOGIN}::login", (LOGIN, 5, 9)),
        (LOGIN, (LOGIN, 1, 9)),
        ("Cart::total", ("shop/cart/basket.py", 10, 11)),
        ("big/migrate.py:500", ("big/migrate.py", 480, 520)),
        ("odd/a b_.py:1-2", ("odd/a b_.py", 1, 2)),
        ("login.py:7-8", (LOGIN, 7, 8)),
        ("wrong password for this", (LOGIN, 5, 9)),
        ("Basket.checkout", ("shop/cart/basket.py", 13, 15)),
    ],
)
def test_each_way_to_write_an_item(client, item, expected):
    assert ranges(client.json("explore_symbol", names=[item])) == [expected]


def test_overloads_come_together_and_nothing_comes_twice(client):
    answer = client.json("explore_symbol", names=["Till.ring", "Till.java:3-3"])
    assert ranges(answer) == [("Till.java", 2, 2), ("Till.java", 3, 3)]
    assert ranges(client.json("explore_symbol", names=["login", f"{LOGIN}:7-8"])) == [(LOGIN, 5, 9)]


def test_text_that_is_common_or_secret_opens_nothing(client):
    answer = client.json("explore_symbol", names=["login", "an entry of the", "hunter2"])
    assert ranges(answer) == [(LOGIN, 5, 9)]
    assert "2,000 lines have it" in answer["errors"][0] and "no symbol 'hunter2'" in answer["errors"][1]


def test_a_range_masks_secrets(client):
    assert "hunter2" not in client.call("explore_symbol", name="odd/a b_.py:2-2")


def test_a_bad_item_loses_no_other(client):
    items = ["loginn", f"{LOGIN}:90-99", "bill", f"{LOGIN}:9-5", "x/login.py:1-2", "../other.py:1-2"]
    answer = client.json("explore_symbol", names=items)
    assert [each["source"]["symbol"] for each in answer["sources"]] == ["bill"]
    causes = ["Did you mean login", "ends at line 9", "ends before", f"Did you mean {LOGIN}", "is outside"]
    assert all(cause in error for cause, error in zip(causes, answer["errors"], strict=True))
    assert "Did you mean login" in client.error("explore_symbol", names=["loginn"])
    assert "Nothing was named" in client.error("explore_symbol")


@pytest.mark.parametrize("form", ["markdown", "json"])
@pytest.mark.parametrize("budget", [600, 1500])
def test_large_items_leave_room_for_small_ones(client, form, budget):
    items = ["migrate", "Ledger", "make_token"]
    text = client.call("explore_symbol", names=items, maxTokens=budget, format=form)
    assert estimate_tokens(text) <= budget
    assert all(part in text for part in ("def migrate", "post_399", "hexdigest()"))


def test_a_large_class_gives_an_outline_that_can_be_followed(client):
    text = client.call("explore_symbol", name="Ledger")
    assert estimate_tokens(text) <= 2000
    assert "self.write" not in text
    first, last = re.findall(r"(?m)^- L(\d+)-(\d+) .*post_399$", text)[0]
    assert "self.write(399" in client.call("explore_symbol", name=f"big/ledger.py:{first}-{last}")
    assert client.json("explore_symbol", name="Ledger")["members"][0]["symbol"] == "Ledger.post_0"


def test_a_long_comment_gives_way_to_its_code(client):
    assert client.json("explore_symbol", name="warn")["source"]["content"] == "function warn() {}"


def test_a_huge_function_gives_its_start_and_ranges_that_hold_the_rest(client):
    answer = client.json("explore_symbol", name="migrate")
    parts = [answer["source"]["content"]]
    assert parts[0].count("\n") > 100
    for section in answer["outline"]:
        lines = f"big/migrate.py:{section['startLine']}-{section['endLine']}"
        parts.append(client.json("explore_symbol", name=lines)["sources"][0]["source"]["content"])
    assert "\n".join(parts) == MIGRATE.rstrip()
    assert all(part.startswith("    if due") for part in parts[2:])


def test_code_is_sent_once_unless_it_changed_or_is_asked_for_again(shop):
    with serve(shop) as client:

        def sends(code="hexdigest", **more):
            answer = client.json("explore_context", goal="make_token", names=["make_token"], **more)
            return any(code in e["content"] for file in answer["files"] for e in file["excerpts"])

        assert [sends(), sends(), sends(again=True)] == [True, False, True]
        assert "hexdigest" in client.call("explore_symbol", name="make_token")
        for _ in range(REMEMBERED_CALLS):
            client.call("explore_rooms")
        assert sends()
        file = "shop/auth/tokens.py"
        shop.write(file, (shop.root / file).read_text().replace("sha256", "sha512"))
        assert sends("sha512")
        shop.write(file, (shop.root / file).read_text().replace("sha512", "sha384"))
        client.call("explore_symbol", names=["make_token"])
        assert not sends("sha384")


def test_code_that_was_cut_from_an_answer_does_not_count_as_sent(client):
    assert "post_350" not in client.call("explore_symbol", name="Ledger", maxTokens=200).split("```")[1]
    assert "self.write(350," in client.call("explore_context", goal="Ledger.post_350", names=["post_350"])
