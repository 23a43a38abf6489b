import pytest

from palace import Palace, PalaceError
from support.repo import Repo
from support.shop import build


@pytest.fixture(scope="module")
def palace(tmp_path_factory):
    repo = build(Repo.create(tmp_path_factory.mktemp("explore")))
    repo.write("shop/refund.py", "# 处理订单退款请求\ndef handle():\n    return 'café'\n")
    repo.write(
        "shop/long.py",
        "def migrate():\n" + "    step()\n" * 80 + "    vacuum_ledger()\n" + "    step()\n" * 9,
    )
    with Palace(repo.root) as opened:
        yield opened


@pytest.mark.parametrize(
    ("query", "path"),
    [
        ("signing in with a wrong password", "shop/auth/login.py"),
        ("cart.total()", "shop/cart/basket.py"),
        ("Cart::checkout", "shop/cart/basket.py"),
        ("dry-run", "deploy.yaml"),
        ("max_surge_percent", "deploy.yaml"),
        ("退款", "shop/refund.py"),
        ("cafe", "shop/refund.py"),
        ("web/rate.ts", "web/rate.ts"),
        ("tests for the cart total", "tests/test_basket.py"),
        ("docs on deploying", "README.md"),
        ('It fails\nTraceback:\n  File "/srv/app/shop/auth/tokens.py", line 7', "shop/auth/tokens.py"),
    ],
)
def test_first_result(palace, query, path):
    assert palace.explore(query)["results"][0]["path"] == path


@pytest.mark.parametrize("query", ["why isn't it saved?", '"half', "NOT", "*", "\0", "\ud800"])
def test_punctuation_is_never_syntax(palace, query):
    assert palace.explore(query)["scanId"]


def test_a_name_matches_at_its_definition(palace):
    match = palace.explore("LIFETIME_SECONDS")["results"][0]["matches"][0]
    assert (match["symbol"], match["startLine"]) == ("LIFETIME_SECONDS", 3)
    match = palace.explore("bill")["results"][0]["matches"][0]
    assert (match["symbol"], match["startLine"]) == ("bill", 4)


def test_a_match_deep_in_a_body_shows_the_lines_around_it(palace):
    match = palace.explore("vacuum_ledger")["results"][0]["matches"][0]
    assert (match["symbol"], match["startLine"], match["endLine"]) == ("migrate", 80, 84)


def test_a_room_narrows_the_search(palace):
    assert {result["room"] for result in palace.explore("total", room="tests")["results"]} == {"tests"}
    with pytest.raises(PalaceError, match="Did you mean tests"):
        palace.explore("total", room="test")


def test_a_goal_that_matches_nothing_gets_entry_points_and_no_code(palace):
    pack = palace.pack("xylophone")
    assert (pack["match"], pack["missing"], pack["files"]) == ("weak", ["xylophone"], [])
    assert pack["leads"]
    assert all("nothing matched" in lead["why"] for lead in pack["leads"])


def test_a_class_that_fits_is_one_excerpt(palace):
    file = palace.pack("Cart total checkout")["files"][0]
    assert ("Cart", 4, 15) in [(e["symbol"], e["startLine"], e["endLine"]) for e in file["excerpts"]]


def test_the_python_api_passes_warnings_on(palace):
    assert "shop/refund.py" in palace.store("Refunds are slow", path="shop/refnud.py")["warnings"][0]
    assert "warnings" not in palace.check()


@pytest.mark.parametrize("path", ["shop/cart", "./shop/cart/", "cart", "shop/*/b*.py", "basket.{py,ts}"])
def test_a_path_narrows_the_search(palace, path):
    assert [result["path"] for result in palace.explore("total", path=path)["results"]] == [
        "shop/cart/basket.py"
    ]
    assert all(file["path"].startswith("shop/cart/") for file in palace.pack("total", path=path)["files"])


def test_a_path_that_matches_nothing_is_an_error(palace):
    with pytest.raises(PalaceError, match="Did you mean shop/cart"):
        palace.explore("total", path="shop/crat")
    with pytest.raises(PalaceError, match="Leave one of them out"):
        palace.explore("total", path="web", room="tests")


def test_a_limit_cuts_the_same_order_and_counts_the_rest(palace):
    every = [result["path"] for result in palace.explore("user login total", limit=50)["results"]]
    assert len(every) > 2
    two = palace.explore("user login total", limit=2)
    assert [result["path"] for result in two["results"]] == every[:2]
    assert two["omitted"] == {"results": len(every) - 2}


def test_a_name_is_answered_with_the_lines_that_hold_it(tools):
    assert tools.call("explore", query="make_token").split("\n")[:2] == [
        "- shop/auth/tokens.py:6: def make_token(user):",
        "- shop/auth/login.py:9 login: return make_token(user)",
    ]
