"""Decision records and rules arrive with the code that they name or cover."""

import json

import pytest

from palace.workspace.guidance.decisions import read_decision
from palace.workspace.guidance.finder import GuidanceFinder
from palace.workspace.workspace import Workspace
from palace_outputs.tokens import estimate_tokens

BASKET, LOGIN = "shop/cart/basket.py", "shop/auth/login.py"
COVERING = {
    ".cursor/rules/bare.mdc": "description: x\nglobs: *.go, shop/**/*.{py,pyi}\nalwaysApply: false",
    ".cursor/rules/deep/list.mdc": "globs: ['web/**', 'shop/cart/*.py']",
    ".github/instructions/py.instructions.md": 'applyTo: "**/*.go,**/*.py"',
    ".claude/rules/py.md": 'paths:\n  - "web/**"\n  - "shop/**" # the shop',
    ".clinerules/py.md": "paths:\n- shop/cart/**",
    ".windsurf/rules/py.md": "trigger: glob\nglobs: *.py",
    ".kiro/steering/py.md": 'inclusion: fileMatch\nfileMatchPattern: [\n  "a/**",\n  "shop/**"\n]',
    "shop/.cursor/rules/own.mdc": "globs: cart/*.py",
    "shop/.cursor/rules/always.mdc": "alwaysApply: true",
    "shop/cart/AGENTS.md": "",
}
NOT_COVERING = {
    "AGENTS.md": "",
    "shop/auth/CLAUDE.md": "",
    ".cursor/rules/always.mdc": "globs:\nalwaysApply: true",
    ".cursor/rules/other.mdc": "globs: web/**",
    ".github/instructions/all.instructions.md": 'applyTo: "**"',
    ".windsurf/rules/manual.md": "trigger: manual\nglobs: *.py",
    ".claude/rules/broken.md": "paths: '{1..9999}'",
}


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_each_editors_rules_cover_the_files_that_they_match(repo, encoding, newline):
    for path, header in (COVERING | NOT_COVERING).items():
        text = f"---\n{header}\n---\nThe rule of {path}.\n"
        repo.write(path, text.replace("\n", newline).encode(encoding))
    repo.write("shop/cart/CLAUDE.md", "@AGENTS.md\n")
    repo.write(".kiro/steering/nul.md", b"\0\1\2" * 9)
    workspace = Workspace.open(repo.root)
    found = [rule.path for rule in GuidanceFinder(workspace).rules(BASKET)]
    assert sorted(found) == sorted(COVERING)
    assert found[0] == "shop/cart/AGENTS.md"
    assert ".claude/rules/broken.md was not applied" in workspace.warnings[0]
    assert ".kiro/steering/nul.md was not read" in workspace.warnings[1]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("# T\n\n## Status\n\nAccepted\n\nSuperseded by [7. New](7.md)\n", "superseded by 7. New"),
        ("# T\n\n## Status\n\nAccepted\n\nSupersedes [1. Old](1.md)\n", ""),
        ('---\nstatus: "superseded by ADR-7"\n---\n# T\n', "superseded by ADR-7"),
        ("# T\n\n* **Status**: Deprecated\n", "deprecated"),
        ("# T\n\n* **Status**: Implemented. Decision 2 is superseded\n", ""),
        ("# T\n\n| Status | Rejected |\n", "rejected"),
        ("T\n===\n\nStatus\n------\n\nProposed\n", "proposed"),
        ("= T\n\n== Status\n\nWithdrawn\n", "withdrawn"),
    ],
)
def test_a_records_status_is_read_in_the_usual_formats(text, status):
    record = read_decision("docs/adr/2.md", text)
    assert (record.title, record.status) == ("T", status)


def test_records_and_rules_arrive_with_their_code_and_stay_out_of_memory(shop, tools):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    shop.write("shop/cart/AGENTS.md", f"# Cart\n\nNever round. The token is {key}\n")
    shop.write("docs/adr/1.md", f"# Floats\n\nStatus: superseded by 2\n\nSee [it](../../{BASKET}).\n")
    shop.write("docs/adr/2.md", "# Cents\n\n## Decision\n\n`Cart.total()` returns cents. It is exact.\n")
    shop.write("docs/adr/3.md", f"# Tokens\n\n`{LOGIN}` calls `shop/auth/tokens_v1.py` on `/shop/login`.\n")

    context = tools.json("context_auto_inject", filePath=BASKET)["guidance"]
    assert [(each["text"], each.get("status")) for each in context] == [
        ("Cents. Cart.total() returns cents.", None),
        ("Cart. Never round. The token is [REDACTED]", None),
        ("Floats", "superseded by 2"),
    ]
    assert tools.json("explore_symbol", name="Cart.total")["guidance"] == context[:2]
    assert tools.json("explore_symbol", names=["Cart.total"])["guidance"] == context[:2]
    pack = tools.call("explore_context", goal="cart total", names=["Cart.total"], path="shop", maxTokens=700)
    assert "docs/adr/2.md" in pack
    assert estimate_tokens(pack) <= 700

    message = {"session_id": "one", "cwd": str(shop.root), "tool_input": {"file_path": LOGIN}}
    told = shop.palace("hook", "pre-edit", stdin=json.dumps(message)).stdout
    assert "Tokens (in doubt: shop/auth/tokens_v1.py not found)" in told.replace("**", "").replace("\\", "")
    assert tools.json("recall")["records"] == []
