"""The verification loop and the CI steps, through the real program."""

import hashlib
import json

from support.schemas import validated
from support.shop import FILES

LOGIN = "shop/auth/login.py"
GUARDS = '{"guardrails": {"doNotTouchGlobs": ["vault/**"], "readOnlyGlobs": ["web/rate.ts"]}}'


def test_pack_check_edit_scan_undo(shop):
    shop.palace("check", code=1)
    shop.palace("explore", "Fix auth bug", "--full")
    pack = validated((shop.root / ".palace/outputs/context-pack.json").read_text("utf-8"))
    assert LOGIN in pack["filesReferenced"]
    assert shop.git("status", "--porcelain") == ""
    first = shop.json("check", "--fast")["scanId"]
    assert first == pack["scanId"] == validated((shop.root / ".palace/index/scan.json").read_text())["scanId"]
    shop.palace("check", "--pack")

    (shop.root / LOGIN).touch()
    shop.palace("check")
    shop.write(LOGIN, FILES[LOGIN].replace("wrong", "WRONG"))
    assert shop.json("check", code=1)["changes"] == [{"path": LOGIN, "status": "modified"}]
    broken = shop.json("check", "--pack", code=1)["brokenExcerpts"]
    assert [(b["path"], b["symbol"], b["reason"]) for b in broken] == [(LOGIN, "login", "changed")]

    shop.palace("scan")
    assert shop.json("check", "--strict")["scanId"] != first
    shop.git("restore", LOGIN)
    shop.palace("check", code=1)
    assert shop.json("scan")["scanId"] == first


def test_a_markdown_pack_can_be_checked(shop):
    shop.palace("explore", "login", "--full", "--format", "markdown")
    assert "def login(user, password):" in (shop.root / ".palace/outputs/context-pack.md").read_text("utf-8")
    shop.write(LOGIN, "\n\n" + FILES[LOGIN])
    assert {b["reason"] for b in shop.json("check", "--pack", code=1)["brokenExcerpts"]} == {"moved"}


def test_change_signal_of_a_mixed_range(shop):
    shop.write("shop/año nuevo.py", "def greet():\n    pass\n")
    shop.git("rm", "-q", "deploy.yaml")
    shop.git("mv", "web/invoice.ts", "web/billing.ts")
    shop.write("shop/cart/basket.py", FILES["shop/cart/basket.py"].replace("item.price", "item.cost"))
    head = shop.commit()
    signal = shop.json("ci", "signal", "--diff", "HEAD~1..HEAD")
    assert [
        (c["path"], c["status"], c["oldPath"], c["editable"], c["symbols"]) for c in signal["changes"]
    ] == [
        ("deploy.yaml", "deleted", None, False, []),
        ("shop/año nuevo.py", "added", None, True, ["greet"]),
        ("shop/cart/basket.py", "modified", None, True, ["Cart.total"]),
        ("web/billing.ts", "renamed", "web/invoice.ts", True, []),
    ]
    assert signal["changes"][3]["hash"] == hashlib.sha256(FILES["web/invoice.ts"].encode()).hexdigest()
    assert signal["headCommit"] == head
    assert json.loads((shop.root / ".palace/outputs/change-signal.json").read_bytes()) == signal
    assert shop.json("status")["outdatedSignal"] is None
    shop.commit()
    assert shop.json("check")["outdatedSignal"] == "HEAD~1..HEAD"


def test_a_diff_scoped_pack_allows_edits_only_inside_the_diff(shop):
    shop.write(LOGIN, FILES[LOGIN].replace("make_token(user)", "make_token(user).upper()"))
    shop.commit()
    shop.write("README.md", "Edited before the pack was made.\n")
    pack = shop.json("explore", "fix bug", "--full", "--diff", "HEAD~1..HEAD")
    assert [(f["path"], f["editable"]) for f in pack["files"]] == [
        (LOGIN, True),
        ("shop/auth/tokens.py", False),
    ]
    shop.write(LOGIN, (shop.root / LOGIN).read_text() + "\n# inside the scope\n")
    shop.palace("check", "--pack")
    shop.write("web/rate.ts", "export const rate = () => 0\n")
    violations = shop.json("check", "--pack", code=1)["violations"]
    assert [(v["path"], v["rule"]) for v in violations] == [("web/rate.ts", "scope")]


def test_guardrails_hide_protect_and_hold_at_both_ends_of_a_range(shop):
    shop.write(".palace/palace.jsonc", GUARDS)
    shop.write("vault/keys.py", "def rate(): pass\n")
    shop.commit()
    files = {file["path"]: file["editable"] for file in shop.json("explore", "rate", "--full")["files"]}
    assert files == {"web/rate.ts": False, "web/invoice.ts": True}

    shop.write(".palace/palace.jsonc", "{}")
    shop.write("web/rate.ts", "export const rate = () => 0\n")
    shop.git("mv", "vault/keys.py", "keys.py")
    shop.commit()
    violations = shop.json("ci", "verify", "--diff", "HEAD~1..HEAD", code=1)["violations"]
    assert [(v["path"], v["rule"]) for v in violations] == [
        ("vault/keys.py", "doNotTouch"),
        ("web/rate.ts", "readOnly"),
    ]


def test_init_writes_the_detected_rooms_and_curated_rooms_win(shop):
    detected = shop.json("explore", "--rooms")["rooms"]
    assert ".palace/palace.jsonc" in shop.json("init")["written"]
    after = shop.json("explore", "--rooms")["rooms"]
    assert [(r["name"], r["fileCount"]) for r in after] == [(r["name"], r["fileCount"]) for r in detected]
    assert shop.json("init")["written"] == []

    shop.write(".palace/rooms/money.jsonc", '{"name": "money", "entryPoints": ["web/invoice.ts"],}')
    assert shop.json("explore", "bill")["results"][0]["room"] == "money"


def test_secrets_are_in_no_answer(shop):
    value = "s3cr3t" + "Pa55w0rd"
    shop.write(".env", f"DATABASE_PASSWORD={value}\n")
    source = f'URL = "postgres://app:{value}@db/shop"\npassword = os.environ["PW"]\n'
    shop.write("db.py", source + f'def connect(url="postgres://app:{value}@db"):\n    pass\n')
    shop.commit()
    for flags in ([], ["--full"], ["--full", "--diff", "HEAD~1..HEAD"]):
        text = shop.palace("explore", "postgres password URL connect", *flags, "--json").stdout
        assert value not in text
        assert 'password = os.environ[\\"PW\\"]' in text
    assert [entry["path"] for entry in shop.json("scan")["skipped"]] == [".env"]
