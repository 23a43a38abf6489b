"""Each kind of change, in Python, TypeScript and Go, with and without an index."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.anchors.anchor import Anchor, Location
from palace.memory.anchors.tracker import Tracker
from palace.project import Project
from palace.project.moved_code import Finder


class Sample(NamedTuple):
    suffix: str
    code: str
    reformatted: str
    other: str


PYTHON = Sample(
    "py",
    """class Cart:
    def total(self, items, rate):
        subtotal = sum_prices(items, "net")
        shipping = shipping_cost(items, self.region)
        return round_money(subtotal * rate + shipping, 2)
""",
    """# The cart.
class Cart:

  def total(
      self, items, rate,
  ):
      subtotal = sum_prices(items, 'net',)  # before tax
      shipping = (
          shipping_cost(items, self.region)
      );
      return round_money((subtotal*rate) + shipping, 2)
""",
    "def greet(name):\n    return name.title()\n",
)
TYPESCRIPT = Sample(
    "ts",
    """class Cart {
  total(items: Item[], rate: number) {
    const subtotal = sum_prices(items, "net");
    const shipping = shipping_cost(items, this.region);
    return round_money(subtotal * rate + shipping, 2);
  }
}
""",
    """export class Cart { /** The sum. */ total(
    items: Item[],
    rate: number,
  ) {
    const subtotal = sum_prices(items, 'net',) // before tax
    const shipping = (shipping_cost(items, this.region))
    return round_money((subtotal*rate) + shipping, 2)
}}
""",
    "function greet(name: string) { return name.trim(); }\n",
)
GO = Sample(
    "go",
    """package shop

func (c *Cart) total(items []Item, rate int) int {
	subtotal := sum_prices(items, "net")
	shipping := shipping_cost(items, c.region)
	return round_money(subtotal * rate + shipping, 2)
}
""",
    """package shop
// total is the sum.
func (c *Cart) total(
	items []Item,
	rate int,
) int {
	subtotal := sum_prices(items, "net",); shipping := (shipping_cost(items, c.region)) // before tax
	return round_money((subtotal*rate) + shipping, 2)
}
""",
    "package shop\n\nfunc greet(name string) string { return name }\n",
)
EDIT = ("shipping, 2)", "shipping, 4)")
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


class Checkout:
    def __init__(self, repo, project):
        self.repo, self.project, self.scans = repo, project, False
        self._tracker = Tracker(project.workspace, Finder(lambda: project.index))

    def set(self, files):
        for path, content in files.items():
            if content is None:
                (self.repo.root / path).unlink()
            else:
                self.repo.write(path, content)
        if self.scans:
            self.project.index.scan()

    @property
    def tracker(self):
        self.project.workspace.reload()
        self._tracker.forget()
        return self._tracker

    def capture(self, *args, **options):
        anchor = self.tracker.capture(*args, **options)
        assert Anchor.from_link(anchor.to_link("note")) == anchor
        return anchor

    def locate(self, anchor):
        found = self.tracker.locate(anchor)
        if found.path != anchor.path:
            assert self.tracker.clues_in(found.path) & set(anchor.to_link("note").clues)
        return found

    def where(self, anchor):
        found = self.locate(anchor)
        return found.state, found.path, found.symbol


@pytest.fixture
def code(repo):
    with Project(repo.root) as project:
        yield Checkout(repo, project)


every_language = pytest.mark.parametrize("sample", [PYTHON, TYPESCRIPT, GO], ids=lambda sample: sample.suffix)


@every_language
@pytest.mark.parametrize("index", ["none", "stale", "fresh"])
def test_follows_each_kind_of_change_and_its_undoing(code, sample, index):
    home, away = f"shop/cart.{sample.suffix}", f"billing/sums.{sample.suffix}"
    code.scans = index != "none"
    code.set({home: sample.code, away: sample.other})
    code.scans = index == "fresh"
    anchor = code.capture(home, "total")
    for text, state in [
        (sample.code, "current"),
        (sample.reformatted, "current"),
        (sample.code.replace(*EDIT), "changed"),
    ]:
        for symbol, renamed in [
            ("Cart.total", text),
            ("Cart.amount", text.replace(" total(", " amount(")),
            ("Basket.total", text.replace("Cart", "Basket")),
        ]:
            for path, files in [
                (home, {home: renamed, away: sample.other}),
                (away, {home: sample.other, away: renamed}),
                (away, {home: None}),
            ]:
                code.set(files)
                found = code.locate(anchor)
                assert (found.state, found.path, found.symbol) == (state, path, symbol)
                assert f"{symbol.partition('.')[2]}(" in renamed.split("\n")[found.line - 1]
                assert ("shipping, 4)" in found.change) if state == "changed" else not found.change
    code.set({away: sample.other})
    assert code.where(anchor) == ("gone", home, "Cart.total")
    code.set({home: sample.code})
    assert code.where(anchor) == ("current", home, "Cart.total")


@every_language
@pytest.mark.parametrize("difference", [("", ""), EDIT, (" total(", " amount(")])
def test_deleted_code_is_not_its_twin_even_after_the_twin_moves(code, sample, difference):
    home, away, farther = (f"{name}.{sample.suffix}" for name in ("a/cart", "b/copy", "c/copy"))
    twin = sample.code.replace(*difference)
    code.set({home: sample.code, away: twin})
    anchor = code.capture(home, "total")
    code.set({home: sample.other})
    assert code.locate(anchor).state == "gone"
    code.set({away: None, farther: twin})
    assert code.locate(anchor).state == "gone"
    code.set({f"d/cart.{sample.suffix}": sample.code})
    assert code.where(anchor) == ("current", f"d/cart.{sample.suffix}", "Cart.total")


def test_switching_branches_back_restores_the_state(code):
    code.set({"cart.py": PYTHON.code})
    code.repo.commit()
    anchor = code.capture("cart.py", line=3)
    code.repo.git("switch", "-qc", "other")
    code.set({"cart.py": PYTHON.code.replace("rate):", "rate, tax):")})
    code.repo.commit()
    assert code.locate(anchor).change == (
        "signature is now def total(self, items, rate, tax); "
        "+1 -1 lines: `def total(self, items, rate):` → `def total(self, items, rate, tax):`"
    )
    code.repo.git("switch", "-q", "-")
    assert code.locate(anchor) == Location("current", "cart.py", "Cart.total", 2)


def test_recursion_is_renamed_with_the_function(code):
    text = "def walk(node):\n    return [walk(child) for child in node]\n"
    code.set({"a.py": text})
    anchor = code.capture("a.py", "walk")
    code.set({"a.py": text.replace("walk", "visit")})
    assert code.where(anchor) == ("current", "a.py", "visit")


def test_common_code_is_not_followed_to_a_stranger(code):
    code.set({"a.py": "def ready():\n    return True\n"})
    anchor = code.capture("a.py", "ready")
    code.set({"a.py": "", "b.py": "def is_admin():\n    return True\n"})
    assert code.locate(anchor).state == "gone"


def test_a_long_file_is_followed_and_described(code):
    text = "".join(f"def step_{n}(value):\n    return apply_{n}(value)\n" for n in range(200))
    code.set({"steps.py": text})
    anchor = code.capture("steps.py")
    assert len(anchor.snapshot) <= 3000
    code.set({"steps.py": None, "lib/stages.py": "# Moved.\n" + text})
    assert code.where(anchor) == ("current", "lib/stages.py", "")
    code.set({"lib/stages.py": text.replace("apply_199", "finish")})
    assert code.locate(anchor).change.startswith("changed after its first")
    code.set({"lib/stages.py": text.replace("apply_1(", "begin(")})
    assert (
        code.locate(anchor).change == "at least +1 -1 lines: `return apply_1(value)` → `return begin(value)`"
    )


def test_an_anchor_from_a_teammate_has_only_a_hash(code):
    code.set({"cart.py": PYTHON.code})
    anchor = Anchor(path="cart.py", symbol="Cart.total", hash=code.capture("cart.py", "total").hash)
    code.set({"cart.py": PYTHON.reformatted.replace(" total(", " amount(")})
    assert code.where(anchor) == ("current", "cart.py", "Cart.amount")
    code.set({"cart.py": PYTHON.code.replace(*EDIT)})
    assert code.locate(anchor).change == "its code changed"
    code.set({"cart.py": None, "sums.py": PYTHON.code})
    assert code.where(anchor) == ("current", "sums.py", "Cart.total")
    assert Anchor.from_link(replace(anchor.to_link("note"), detail={"twins": 3})) == anchor


@every_language
def test_survives_a_grammar_that_hashes_differently(code, sample):
    path = f"cart.{sample.suffix}"
    code.set({path: sample.code})
    anchor = replace(code.capture(path, "total"), hash="0" * 16, nameless_hash="1" * 16, scheme="0.1")
    code.set({path: sample.code + "\n"})
    assert code.locate(anchor).state == "current"
    code.set({path: sample.code.replace("subtotal * rate", "(subtotal*rate)")})
    assert code.locate(anchor).state == "current"
    code.set({path: sample.code.replace(*EDIT)})
    assert code.locate(anchor).state == "changed"


def test_secrets_reach_neither_the_anchor_nor_the_change(code):
    text = f'def connect(key="{TOKEN}"):\n    return login(key)\n'
    code.set({"a.py": text})
    anchor = code.capture("a.py", "connect")
    assert "a1B2" not in repr(anchor)
    code.set({"a.py": text.replace("f6G7h8", "z9Y8x7")})
    assert code.locate(anchor).change == "a masked value changed"
    code.set({"a.py": text.replace("key=", "token=")})
    assert "a1B2" not in code.locate(anchor).change


@pytest.mark.parametrize(("path", "content"), [(".env", b"A=hunter2"), ("logo.png", b"\0\1\2hunter2")])
def test_files_that_are_not_read_anchor_by_raw_hash(code, path, content):
    code.set({path: content})
    anchor = code.capture(path)
    assert "hunter2" not in repr(anchor)
    assert anchor.to_link("note").clues
    assert code.locate(anchor).state == "current"
    code.set({path: content + b"!"})
    assert code.locate(anchor) == Location("changed", path, change="the file changed")
    code.set({path: None, "copy.bin": content})
    assert code.where(anchor) == ("current", "copy.bin", "")


def test_do_not_touch_files_are_never_quoted(code):
    code.set({"vault/cart.py": PYTHON.code})
    earlier = code.capture("vault/cart.py", "total")
    code.set({".palace/palace.jsonc": '{"guardrails": {"doNotTouchGlobs": ["vault/**"]}}'})
    assert "shipping" not in repr(code.capture("vault/cart.py", "total"))
    code.set({"vault/cart.py": PYTHON.code.replace(*EDIT)})
    assert code.locate(earlier).change == "the file changed"
    assert "shipping" not in code.locate(replace(earlier, path="./vault/cart.py")).change


def test_a_missing_file_is_pending(code):
    anchor = code.capture("later.py", "plan")
    assert (anchor.hash, anchor.to_link("note").clues) == ("", [])
    assert code.locate(anchor) == Location("none", "later.py", "plan")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("shop/cart.py", "totl"), "Did you mean"),
        (("shop/cart.py", "total"), "Cart.total, Basket.total"),
        (("shop/cart.py", "", 99), "no line 99"),
        (("shop",), "is a folder"),
    ],
)
def test_bad_places_are_errors(code, arguments, message):
    code.set({"shop/cart.py": PYTHON.code + PYTHON.code.replace("Cart", "Basket")})
    with pytest.raises(PalaceError, match=message):
        code.capture(*arguments)


def test_threads_share_a_tracker(code):
    code.set({f"m{n}.py": f"def f{n}():\n    return {n}\n" for n in range(60)})
    tracker = code.tracker
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda n: tracker.locate(tracker.capture(f"m{n}.py", line=2)), range(60)))
    assert found == [Location("current", f"m{n}.py", f"f{n}", 1) for n in range(60)]


def test_an_unchanged_file_needs_no_parser(code):
    code.set({"cart.py": PYTHON.code})
    anchor = code.capture("cart.py", "total")
    script = f"""
import sys
from palace.memory.anchors.anchor import Anchor
from palace.memory.anchors.tracker import Tracker
from palace.workspace.workspace import Workspace
tracker = Tracker(Workspace.open(sys.argv[1]), None)
print(tracker.locate({anchor!r}).state, bool(tracker.clues_in("cart.py")), "tree_sitter" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, code.repo.root], text=True)
    assert printed.split() == ["current", "True", "False"]
