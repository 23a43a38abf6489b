"""Checkouts and text that broke similar tools, through the real program."""

import json

import pytest
from markdown_it import MarkdownIt

from support.repo import Repo
from support.server import serve
from support.shop import build

pytestmark = pytest.mark.slow


def paths(repo, query):
    return [result["path"] for result in repo.json("explore", query, "--limit", "50")["results"]]


def skipped(report):
    return {entry["path"]: entry["reason"] for entry in report["skipped"]}


def test_ignore_rules_are_gits_and_hold_outside_git_too(repo, tmp_path):
    plain = Repo(tmp_path / "plain")
    for each in (repo, plain):
        each.write(".gitignore", "*.gen.py\n")
        each.write("app/.gitignore", "!keep.gen.py\n")
        for name in ("app/keep.gen.py", "app/drop.gen.py", "forced.gen.py", "private.py"):
            each.write(name, "zeppelin = 1\n")
    repo.write(".git/info/exclude", "private.py\n")
    repo.git("add", "-f", "forced.gen.py")
    plain.write("node_modules/left/index.js", "const zeppelin = 1\n")
    assert sorted(paths(repo, "zeppelin")) == ["app/keep.gen.py", "forced.gen.py"]
    assert sorted(paths(plain, "zeppelin")) == ["app/keep.gen.py", "private.py"]


def test_submodules_and_symlinks(repo, tmp_path):
    library = build(Repo.create(tmp_path / "library"))
    for name in ("present", "absent"):
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), name)
    repo.commit()
    repo.git("submodule", "deinit", "-f", "absent")
    links = {"up": ".", "self": "self", "nowhere": "gone", "outside.py": library.root / "shop/auth/tokens.py"}
    for name, target in links.items():
        (repo.root / name).symlink_to(target)
    assert set(skipped(repo.json("scan"))) == {"absent", *links}
    assert paths(repo, "LIFETIME_SECONDS") == ["present/shop/auth/tokens.py"]
    repo.write("present/web/rate.ts", "export const rate = () => 0.25\n")
    assert repo.json("check", code=1)["changes"] == [{"path": "present/web/rate.ts", "status": "modified"}]


def test_a_shallow_clone_scans_and_explains_a_range_that_it_lacks(shop, tmp_path):
    shop.commit()
    shop.git("clone", "-q", "--depth", "1", shop.root.as_uri(), str(tmp_path / "shallow"))
    clone = Repo(tmp_path / "shallow")
    assert clone.json("scan")["fileCount"] == 11
    error = clone.palace("ci", "signal", "--diff", "HEAD~1..HEAD", code=2).stderr
    assert "shallow" in error
    assert "git fetch" in error


def test_rename_undo_and_switch_equal_a_scan_from_scratch(shop):
    def state(*flags):
        report = shop.json("scan", *flags)
        callers = shop.json("explore", "--map", "login")["callers"]
        return report["scanId"], report["symbolCount"], report["relationshipCount"], callers

    first = state()
    shop.git("switch", "-qc", "other")
    shop.git("mv", "shop/cart/basket.py", "shop/cart/bag.py")
    shop.commit()
    shop.write("shop/auth/tokens.py", "from shop.auth.login import login\n\ndef renew():\n    login(1, 2)\n")
    shop.palace("scan")
    shop.git("restore", ".")
    assert state() == state("--full") != first
    shop.git("switch", "-q", "main")
    assert state() == first


def test_text_that_closes_its_wrapper_stays_text(repo):
    source = 'def fenced():\n    return """\n````\n</script>\x1b[31m\x1b]0;title\x07\n````\n"""'
    repo.write("odd.py", source)
    repo.palace("explore", "fenced", "--full", "--format", "markdown")
    pack = (repo.root / ".palace/outputs/context-pack.md").read_text("utf-8")
    assert [block.content for block in MarkdownIt().parse(pack) if block.type == "fence"] == [f"{source}\n"]
    assert not {"\x1b", "\x07"} & set(repo.palace("explore", "fenced").stdout)


def test_punctuation_scripts_and_corrections_over_stdio(shop):
    shop.write(
        "shop/refund.py", "# 处理订单退款请求\nclass Shop:\n    def open(self):\n        return 'café'\n"
    )
    with serve(shop) as server:

        def first(query):
            return [result["path"] for result in server.json("explore", query=query)["results"][:1]]

        def recalled(query):
            return [note["content"] for note in server.json("recall", query=query)["records"]]

        assert (first("cart.total()"), first("dry-run")) == (["shop/cart/basket.py"], ["deploy.yaml"])
        assert first("Shop::open") == first("退款") == first("cafe") == ["shop/refund.py"]
        for query in ("why isn't it saved?", '"half', "NOT", "*"):
            first(query)
            assert recalled(query) == []
        for word, note in (("환불", "환불 요청은 하루 걸린다"), ("возврат", "Возвраты идут день")):
            server.call("store", content=note)
            assert recalled(word) == [note]
        old = server.json("store", content="The API is on port 8080")["id"]
        server.call("store", content="The API is on port 9443", supersedes=old)
        assert recalled("port") == ["The API is on port 9443"]


def test_an_exact_code_among_2000_notes_and_a_listing_that_fits(shop):
    shop.palace("store", "The worker fails with ERR_00000")
    header, line = shop.palace("export").stdout.splitlines()
    rows = [
        line.replace("ERR_00000", f"ERR_{74000 + n}").replace('"id":"', f'"id":"{n}') for n in range(2000)
    ]
    shop.palace("import", "-", stdin="\n".join([json.dumps(json.loads(header) | {"lineCount": 2000}), *rows]))
    assert shop.json("recall", "worker fails ERR_75700")["records"][0]["content"].endswith("ERR_75700")
    with serve(shop) as server:
        listing = server.json("recall", limit=500, maxTokens=400)
    assert 0 < len(listing["records"]) < 10
    assert len(listing["records"]) + listing["omitted"]["records"] == 2001
