"""Answers that must not mislead: about missing files, deleted code, failed decisions and repeats."""

import re

import pytest

from palace_outputs.tokens import estimate_tokens
from support.server import serve
from support.shop import FILES

BASKET, RATE = "shop/cart/basket.py", "web/rate.ts"
TYPO = "shop/cart/baskte.py"


def store(tools, content="Prices are in cents.", **arguments):
    return tools.json("store", content=content, **arguments)["id"]


def postmortem(tools, *files):
    return tools.json("store_postmortem", title="Tax", whatHappened="Doubled.", affectedFiles=files)["id"]


def test_a_note_on_deleted_code_is_not_widened_to_its_file(shop, tools):
    note = store(tools, kind="learning", scopePath="shop/auth/tokens.py", symbol="make_token")
    shop.write("shop/auth/tokens.py", "LIFETIME_SECONDS = 3600\n")
    refusal = tools.error("recall_review", id=note, verdict="confirm")
    assert all(word in refusal for word in ("make_token, which is gone", "supersedes", "retire"))
    assert "[code gone" in tools.call("recall", query=note)
    tools.call("recall_learning_link", id=note, file=BASKET, line=11)
    assert "confirmed" in tools.call("recall_review", id=note, verdict="confirm")


def test_an_outcome_comes_with_its_decision(tools):
    decision = store(tools, "Cache the cart total.", kind="decision", scopePath=BASKET)
    tools.call("recall_outcome", id=decision, status="failed", notes="Stale prices")
    for answer in (
        tools.call("recall_decisions"),
        tools.call("context_auto_inject", filePath=BASKET),
        tools.call("session_start", agentType="test", goal="cart total"),
        tools.call("explore_context", goal="Cart.total"),
        tools.call("briefing_smart", contextPath=BASKET, style="actionable"),
    ):
        assert "[outcome failed: Stale prices]" in answer


def test_a_mistyped_path_is_warned_of(tools):
    for tool, arguments in {
        "context_auto_inject": {"filePath": TYPO},
        "scope_explain": {"filePath": TYPO},
        "recall": {"scopePath": TYPO},
        "store": {"content": "Mind the tax.", "scopePath": TYPO},
        "store_postmortem": {"title": "Tax", "whatHappened": "Doubled.", "affectedFiles": [TYPO]},
    }.items():
        assert f"Warning: There is no file {TYPO}. Did you mean {BASKET}?" in tools.call(tool, **arguments)
    assert "yet to be created" in tools.json("scope_explain", filePath="shop/cart/coupons.py")["warnings"][0]
    explained = tools.call("scope_explain", filePath=BASKET)
    assert "Warning" not in explained
    assert "corridor personal (0 notes)" in explained


def test_a_symbol_that_is_not_found_gets_the_true_cause(tools):
    assert "No symbol called nonesuch" in tools.error("store", content="x", symbol="nonesuch")


@pytest.mark.parametrize(
    ("body", "change"),
    [
        ("return 2", "+1 -1 lines: `return 1` → `return 2`"),
        ("audit()\n    return 1", "+1 -0 lines: added `audit()`"),
    ],
)
def test_a_change_is_quoted_without_escapes(shop, tools, body, change):
    shop.write("bp.py", "def _x():\n    return 1\n")
    store(tools, "Pass `*args` on.", scopePath="bp.py", symbol="_x")
    shop.write("bp.py", f"def _x():\n    {body}\n")
    answer = tools.call("recall")
    assert answer.startswith(f"- Pass `*args` on. [code changed: {change}]")
    assert answer.endswith("bp.py::_x)")


def test_a_long_line_is_quoted_where_it_differs(shop, tools):
    start = "def f():\n    return " + "alpha + " * 20
    shop.write("bp.py", f"{start}before\n")
    store(tools, scopePath="bp.py", symbol="f")
    shop.write("bp.py", f"{start}after\n")
    then, now = tools.json("recall")["records"][0]["change"].split(" → ")
    assert then.endswith("before`") and now.endswith("after`")


def test_a_postmortem_shows_all_its_files_as_they_are_now(shop, tools):
    failure, moved = postmortem(tools, BASKET, RATE), "shop/cart/trolley.py"
    shop.git("mv", BASKET, moved)
    shop.write(RATE, FILES[RATE].replace("0.2", "0.25"))
    assert tools.json("get_postmortem", id=failure)["affectedFiles"] == [moved, RATE]
    assert set(tools.json("postmortem_stats")["byFile"]) == {moved, RATE}
    before, _, after = re.split(r"(; \d{4}-\d\d-\d\d)", tools.call("recall"))
    assert f"[code changed: {RATE}] (postmortem {failure}; open; {moved}, {RATE})" in before + after
    assert "[code changed]" in tools.call("context_auto_inject", filePath=RATE)


def test_each_kind_keeps_to_its_own_statuses(tools):
    failure = postmortem(tools, BASKET)
    assert "resolve_postmortem" in tools.error("recall_review", id=failure, verdict="retire")
    assert tools.json("get_postmortem", id=failure)["status"] == "open"
    assert tools.call("recall_ideas") == "There are no ideas."
    for kind, status in (("decision", "reversed"), ("idea", "dropped")):
        kept, retired = store(tools, "Use Redis.", kind=kind), store(tools, "Add a queue.", kind=kind)
        tools.call("recall_review", id=retired, verdict="retire")
        for asked, expected in ((None, kept), ("active", kept), (status, retired)):
            assert [r["id"] for r in tools.json(f"recall_{kind}s", status=asked)["records"]] == [expected]


@pytest.mark.parametrize("place", [{}, {"scopePath": BASKET, "symbol": "total"}, {"share": True}])
def test_an_exact_duplicate_is_not_stored(tools, place):
    first = store(tools, **place)
    again = tools.call("store", content="Prices are in cents.", **place)
    assert again.startswith("Already stored as") and first in again
    assert len(tools.json("recall")["records"]) == 1
    assert store(tools, scopePath=BASKET, symbol="checkout") != first
    assert store(tools, rationale="Floats round badly.", **place) != first
    tools.call("recall_review", id=first, verdict="retire")
    assert store(tools, **place) != first


def test_the_only_live_session_needs_no_id(shop, tools):
    assert "No session is live" in shop.palace("session", "end", code=2).stderr
    first, second = (tools.json("session_start", agentType=agent)["sessionId"] for agent in "ab")
    refusal = shop.palace("session", "log", "file_edit", BASKET, code=2).stderr
    assert first in refusal and second in refusal
    tools.call("session_end", sessionId=second)
    assert shop.json("session", "log", "file_edit", BASKET)["sessionId"] == first
    assert shop.json("session", "end")["sessionId"] == first


def test_warnings_reach_the_agent_inside_the_budget(shop):
    shop.write(".palace/palace.jsonc", '{"colour": 1}')
    for n in range(30):
        shop.write(f"shop/cart/price{n}.py", f"def cart_total_{n}(cart):\n    return cart.total() + {n}\n")
    with serve(shop) as client:
        for form in ("markdown", "json"):
            for tool, arguments in (
                ("explore_context", {"goal": "cart total"}),
                ("explore", {"query": "cart"}),
            ):
                for budget in (600, 630, 660):
                    answer = client.call(tool, maxTokens=budget, format=form, **arguments)
                    assert "unknown key 'colour'" in answer
                    assert estimate_tokens(answer) <= budget
