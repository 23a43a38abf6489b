"""Storing, recalling and reviewing notes, and how they reach answers about code."""

import pytest

from palace import Palace
from palace_outputs.tokens import estimate_tokens
from support.shop import FILES

BASKET = "shop/cart/basket.py"


def store(tools, content, **arguments):
    return tools.json("store", content=content, **arguments)["id"]


def recalled(tools, query=None, tool="recall", **arguments):
    return [record["content"] for record in tools.json(tool, query=query, **arguments)["records"]]


def note_on_total(tools):
    return store(tools, "Prices are in cents.", kind="learning", scopePath=BASKET, symbol="total")


def state(tools, record_id):
    (record,) = tools.json("recall", query=record_id)["records"]
    return record["anchor"], record.get("scopePath"), record.get("symbol")


def test_a_note_follows_its_function_and_notices_change(shop, tools):
    note = note_on_total(tools)
    assert state(tools, note) == ("current", BASKET, "Cart.total")

    shop.git("switch", "-qc", "work")
    shop.git("mv", BASKET, "shop/cart/trolley.py")
    shop.write("shop/cart/trolley.py", FILES[BASKET].replace("total", "amount"))
    assert state(tools, note) == ("current", "shop/cart/trolley.py", "Cart.amount")
    assert "cents" in tools.call("context_auto_inject", filePath="shop/cart/trolley.py")
    assert recalled(tools, scopePath="shop/cart/trolley.py") == ["Prices are in cents."]

    shop.write("shop/cart/trolley.py", FILES[BASKET].replace("item.price", "item.price * 2"))
    assert state(tools, note)[0] == "changed"
    shop.git("rm", "-qf", "shop/cart/trolley.py")
    assert state(tools, note)[0] == "gone"
    shop.commit()
    shop.git("switch", "-q", "main")
    assert state(tools, note) == ("current", BASKET, "Cart.total")


def test_a_note_in_doubt_ranks_lower_is_listed_and_is_settled(shop, tools):
    note = note_on_total(tools)
    store(tools, "Prices in the web shop are shown in cents too.")
    assert recalled(tools, "prices cents")[0] == "Prices are in cents."
    shop.write(BASKET, FILES[BASKET].replace("item.price", "item.euros"))
    assert recalled(tools, "prices cents")[1] == "Prices are in cents."
    (listed,) = shop.json("notes", "review")["records"]
    assert "euros" in listed["change"]
    assert [n["id"] for n in shop.json("ci", "signal", "--diff", "HEAD")["notesInDoubt"]] == [note]

    tools.call("recall_review", id=note, verdict="confirm")
    assert state(tools, note)[0] == "current"
    assert [n["id"] for n in shop.json("ci", "signal", "--diff", "HEAD")["learnings"]] == [note]
    shop.palace("notes", "review", note, "--retire", "--reason", "now in euros")
    assert "Prices are in cents." not in recalled(tools, "prices cents")


def test_an_anchor_starts_when_its_file_does(shop, tools):
    note = store(tools, "Check for nil.", scope="file", scopePath="src/auth/login.go")
    assert state(tools, note)[0] == "none"
    shop.write("src/auth/login.go", "package auth\n")
    shop.palace("scan")
    shop.write("src/auth/login.go", "package auth\nfunc Login() {}\n")
    assert state(tools, note)[0] == "changed"


def test_memory_arrives_with_code(tools):
    note = note_on_total(tools)
    decision = store(
        tools, "We chose integers for money.", kind="decision", scope="room", scopePath="shop/cart"
    )
    store(tools, "Tax is rounded up.", scopePath="web/rate.ts")
    failure = tools.json(
        "store_postmortem", title="Overcharge", whatHappened="Doubled.", affectedFiles=[BASKET]
    )
    pack = tools.json("explore_context", goal="Cart.total", maxTokens=1500)
    assert [[n["id"] for n in pack[key]] for key in ("learnings", "decisions", "postmortems")] == [
        [note],
        [decision],
        [failure["id"]],
    ]
    assert "cents" in tools.call("explore_symbol", name="Cart.total")
    assert "cents" not in tools.call("explore_symbol", name="Cart.checkout")


def test_context_is_ordered_by_nearness_and_obeys_the_config(shop, tools):
    store(tools, "Palace-wide rule for a basket.", kind="learning", confidence=1)
    store(tools, "Room rule.", kind="decision", scopePath="shop/cart")
    store(tools, "File rule.", kind="learning", scopePath=BASKET, confidence=0.1)

    def contents(**arguments):
        return [
            n["content"] for n in tools.json("context_auto_inject", filePath=BASKET, **arguments)["notes"]
        ]

    assert contents() == ["File rule.", "Room rule.", "Palace-wide rule for a basket."]
    assert contents(includeLearnings=False) == ["Room rule."]
    shop.write(
        ".palace/palace.jsonc",
        '{"scope": {"inheritFromRoom": false}, "guardrails": {"readOnlyGlobs": ["shop/"]}}',
    )
    assert contents() == ["File rule.", "Palace-wide rule for a basket."]
    assert "Do not edit" in tools.call("context_auto_inject", filePath=BASKET)
    chain = tools.json("scope_explain", filePath=BASKET)["chain"]
    assert [(level["scope"], level["count"], level["inherited"]) for level in chain] == [
        ("file", 1, True),
        ("room", 1, False),
        ("palace", 1, True),
        ("corridor", 0, True),
    ]
    assert not (shop.root / ".palace/index/index.db").exists(), "memory never scans"


def test_kinds_statuses_and_links(tools):
    learning, spare = (
        store(tools, "Retries hide bugs.", kind="learning"),
        store(tools, "Old news.", kind="learning"),
    )
    decision = store(tools, "Use Redis.", kind="decision")
    store(tools, "Try a queue.", kind="idea")
    assert recalled(tools, tool="recall_decisions") == ["Use Redis."]
    assert recalled(tools, "queue", tool="recall_ideas") == ["Try a queue."]
    tools.call("recall_learning_link", learningId=learning, file=BASKET, line=11, decisionId=decision)
    assert state(tools, learning) == ("current", BASKET, "Cart.total")
    tools.call("recall_obsolete", learningId=learning, reason="fixed")
    tools.call("recall_archive", id=spare)
    assert recalled(tools, kind="learning") == []
    for status, expected in (("obsolete", learning), ("archived", spare)):
        assert [r["id"] for r in tools.json("recall_learnings_by_status", status=status)["records"]] == [
            expected
        ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"content": "use postgres://app:" + "hunter2" + "x9@db/shop"}, "credential"),
        ({"content": "word " * 30_000}, "limit"),
        ({"content": " "}, "empty"),
        ({"content": "x", "confidence": 85}, "0 to 1"),
        ({"content": "x", "scope": "file"}, "path"),
        ({"content": "x", "scope": "room", "scopePath": "attic"}, "no room"),
        ({"content": "x", "scopePath": "../outside.py"}, "outside"),
        ({"content": "x", "scopePath": BASKET, "symbol": "totl"}, "total"),
        ({"content": "x", "supersedes": "l_000000000000"}, "with the id"),
    ],
)
def test_a_refused_note_names_the_cause_and_stores_nothing(tools, arguments, cause):
    assert cause in tools.error("store", **arguments)
    assert recalled(tools) == []


def test_five_hundred_notes_fit_every_budget(tools):
    with tools.project.memory.shared.transaction():
        for n in range(500):
            store(tools, f"Basket lesson {n}: " + "totals are tricky " * 9, scopePath=BASKET)
    context = tools.json("context_auto_inject", filePath=BASKET, maxTokens=700)
    assert len(context["notes"]) + context["omitted"]["notes"] == 500
    assert estimate_tokens(tools.call("recall", query="totals", limit=500)) <= 2000
    pack = tools.json("explore_context", goal="cart total", maxTokens=2000)
    assert pack["learnings"]
    assert pack["files"]
    assert pack["budget"]["usedTokens"] <= 2000
    assert pack["budget"]["omitted"] > 490


def test_a_record_asked_for_by_id_comes_whole(tools):
    text = "A long story. " * 3000 + "The end."
    assert recalled(tools, store(tools, text)) == [text]


def test_the_command_line_and_the_library_share_memory(shop):
    shop.palace(
        "store",
        "Tokens last an hour.",
        "--as",
        "learning",
        "--path",
        "shop\\auth\\tokens.py",
        "--tag",
        "auth",
    )
    with Palace(shop.root) as palace:
        assert palace.recall("auth")["records"][0]["scopePath"] == "shop/auth/tokens.py"
        palace.store("Deploy on Tuesdays.", kind="decision")
    assert "Deploy on Tuesdays." in shop.palace("recall", "deploy").stdout
    assert shop.json("scope", "shop/auth/tokens.py")["chain"][0]["count"] == 1
    assert shop.git("status", "--porcelain") == ""
