import pytest

from palace import PalaceError
from palace.operations.changes.change_signal import change_signal
from palace.operations.code.explore import explore
from palace.operations.code.graph import call_map, dependencies, impact
from palace.operations.code.sources import open_one
from palace.project import Project
from palace_outputs.render.markdown import to_markdown
from support.server import serve
from support.shop import FILES

TOKENS = "shop/auth/tokens.py"


@pytest.fixture
def project(shop):
    with Project(shop.root) as opened:
        yield opened


def test_callers_and_callees_several_steps_out(project):
    up = call_map(project, "make_token", depth=2, direction="up")
    assert [(c.symbol, c.line, c.depth, c.via) for c in up.callers] == [
        ("login", 9, 1, ""),
        ("Cart.checkout", 14, 2, "login"),
    ]
    assert [c.symbol for c in call_map(project, "Cart.checkout").callees] == ["login", "Cart.total"]
    assert [c.symbol for c in call_map(project, "Cart.__init__").callers] == ["test_empty_cart_total"]
    assert [c.symbol for c in call_map(project, None, TOKENS).callers] == ["login"]
    assert [c.symbol for c in open_one(project, "login", None, None, "json").callers] == ["Cart.checkout"]


def test_edges_follow_a_change_to_the_targets_file_alone(shop, project):
    shop.write("shop/auth/tokens.py", "from shop.auth.signing import sign as make_token\n")
    shop.write("shop/auth/signing.py", "def sign(user): pass\n")
    assert [c.symbol for c in call_map(project, "login").callees] == ["sign"]
    shop.write("shop/auth/signing.py", "def renamed(user): pass\n")
    assert call_map(project, "login").callees == []


def test_an_override_is_a_guess_where_the_base_is_called(shop, project):
    shop.write(
        "shop/gift.py",
        "from shop.cart.basket import Cart\nclass GiftCart(Cart):\n    def total(self): pass\n",
    )
    assert ("Cart.checkout", False) in [
        (c.symbol, c.resolved) for c in call_map(project, "GiftCart.total").callers
    ]
    assert [link.symbol for link in call_map(project, "Cart").subtypes] == ["GiftCart"]
    assert [link.symbol for link in call_map(project, "GiftCart").bases] == ["Cart"]


def test_impact_of_a_file_with_its_history(shop, project):
    for n in range(3):
        shop.write(TOKENS, FILES[TOKENS] + f"# {n}\n")
        shop.write("deploy.yaml", f"replicas: {n}\n")
        shop.commit()
    answer = impact(project, f"./{TOKENS}")
    assert [(d.path, d.depth) for d in answer.dependents] == [
        ("shop/auth/login.py", 1),
        ("shop/cart/basket.py", 2),
        ("tests/test_basket.py", 3),
    ]
    assert (answer.tests, answer.changed_together) == (["tests/test_basket.py"], ["deploy.yaml"])


def test_impact_of_a_symbol_is_narrower_than_its_files(project):
    assert impact(project, "Cart.total").tests == ["tests/test_basket.py"]
    assert impact(project, "LIFETIME_SECONDS").dependents == []
    with pytest.raises(PalaceError, match=r"Did you mean shop/auth/tokens\.py"):
        impact(project, "shop/tokens.py")


def test_the_signal_names_what_a_deletion_breaks(shop, project):
    shop.git("rm", "-q", TOKENS)
    signal = change_signal(project, "HEAD")
    assert signal.broken_imports == ["shop/auth/login.py"]
    assert signal.tests == ["tests/test_basket.py"]
    assert signal.changes[0].symbols == ["LIFETIME_SECONDS", "make_token"]
    assert "Still imports a removed file" in to_markdown(signal)


def test_the_signal_masks_secrets_in_headings(shop):
    value = "Leak30" + "abc9"
    shop.write("notes.md", f"# login password={value}\n")
    printed = shop.palace("ci", "signal", "--diff", "HEAD").stdout
    saved = (shop.root / ".palace/outputs/change-signal.json").read_text()
    assert all("[REDACTED]" in text and value not in text for text in (printed, saved))


def test_imports_are_resolved_or_marked_as_outside(project):
    found = dependencies(project, [TOKENS, "web/invoice.ts"]).imports
    assert [(entry.module, entry.paths) for entry in found] == [("hashlib", []), ("./rate", ["web/rate.ts"])]


@pytest.mark.parametrize(("typo", "path"), [("chekcout", "shop/cart/basket.py"), ("mke_tokn", TOKENS)])
def test_fuzzy_mends_typos(project, typo, path):
    assert explore(project, typo).results == []
    assert explore(project, typo, fuzzy=True).results[0].path == path


def test_the_graph_tools_over_stdio(shop):
    with serve(shop) as client:
        assert client.json("explore_impact", target="web/rate.ts")["dependents"] == [
            {"path": "web/invoice.ts", "depth": 1}
        ]
        assert "bill" in client.call("explore_callers", symbol="rate")
        assert "rate" in client.call("explore_callees", symbol="bill")
        assert "make_token" in client.call("explore_graph", symbol="login")
        assert "web/rate.ts" in client.call("explore_deps", file="web/invoice.ts")
        assert "Did you mean login" in client.error("explore_callers", symbol="logiin")
