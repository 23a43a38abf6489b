"""The review of a diff, in the pack and in the change signal."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from palace.operations.changes.change_signal import change_signal
from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import RENDERERS
from palace.project import Project
from palace.retrieval.review.changed_names import changed_names
from palace.retrieval.review.comparison import Comparison, Version
from palace.retrieval.review.hunks import hunks_of
from palace_outputs.document import to_json
from palace_outputs.render.markdown import to_markdown
from palace_outputs.tokens import estimate_tokens
from support.repo import Repo

RANGE = "HEAD~1..HEAD"
SECRET, UNNAMED = "s3cr3t" + "Pa55w0rd", "Zq8xV2" + "mK9pL4wR"
PRICES = """\
def charge(amount):
    return amount * 2


def old_rate(country):
    return len(country) + 1


class Till:
    def __init__(self, name):
        self.name = name

    def open_drawer(self):
        return self.name
"""
UPDATED = "from prices import charge\n\n\ndef pay():\n    return charge(\n        1,\n    )\n"
BEFORE = {
    "prices.py": PRICES,
    "updated.py": UPDATED,
    "forgotten.py": "from prices import Till, charge, old_rate\n\n\ndef refund(thing):\n"
    "    thing.open_drawer()\n    Till('a')\n    old_rate('x')\n    return charge(-1)\n",
    "unrelated.py": "def charge(battery):\n    return battery\n\n\ncharge(3)\n",
    "legacy.py": "def legacy_total():\n    return 0\n",
    "report.py": "import legacy\n\nlegacy.legacy_total()\n",
    "guide.md": "Call `legacy_total` first.\n",
    "settings.py": f'password = "{SECRET}"\nvalue = "{UNNAMED}"\n',
    "vault/keys.py": "from prices import charge\n\ncharge('hidden old')\n",
    ".palace/palace.jsonc": '{"guardrails": {"doNotTouchGlobs": ["vault/**"]}}',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("review"))
    for path, text in BEFORE.items():
        repo.write(path, text)
    for n in range(4):
        repo.write("prices.py", f"{PRICES}# {n}\n")
        repo.write("prices.csv", f"price\n{n}\n")
        repo.commit()
    edited = PRICES.replace("(amount)", "(amount, currency)").replace("old_rate", "tax_rate")
    edited = edited.replace("(self, name)", "(self, name, owner)").partition("\n    def open_drawer")[0]
    repo.write("prices.py", edited)
    repo.write("updated.py", UPDATED.replace("1,\n", "1,\n        'EUR',\n"))
    repo.write("settings.py", f'password = "{SECRET}2"\napi_secret = "{UNNAMED}"\n')
    repo.write("vault/keys.py", "from prices import charge\n\ncharge('hidden new')\n")
    repo.write(".palace/palace.jsonc", "{}")
    repo.git("rm", "-q", "legacy.py")
    repo.commit()
    with Project(repo.root) as opened:
        yield opened


def test_the_uses_that_the_diff_forgot_are_listed_and_no_others(project):
    review = build_pack(project, "", RANGE).review
    found = {
        (name.name, name.change, name.new_name): [(use.path, use.line, use.certainty) for use in name.uses]
        for name in review.changed_names
        if name.uses
    }
    assert found == {
        ("charge", "signature", ""): [("forgotten.py", 8, "resolved")],
        ("Till.__init__", "signature", ""): [("forgotten.py", 6, "resolved")],
        ("old_rate", "renamed", "tax_rate"): [
            ("forgotten.py", 1, "resolved"),
            ("forgotten.py", 7, "resolved"),
        ],
        ("Till.open_drawer", "removed", ""): [("forgotten.py", 5, "possible")],
        ("legacy_total", "removed", ""): [("report.py", 3, "resolved"), ("guide.md", 1, "text")],
    }
    assert [(c.path, c.changes_with, c.times, c.commits) for c in review.usually_changed] == [
        ("prices.csv", "prices.py", 4, 5)
    ]


def test_the_signal_says_what_the_pack_says(project):
    pack, signal = build_pack(project, "", RANGE, format="markdown"), change_signal(project, RANGE)
    assert signal.review == pack.review
    assert {c.path: c.hunks for c in signal.changes if c.hunks} == {f.path: f.excerpts for f in pack.files}
    for text in (to_markdown(pack), to_markdown(signal)):
        assert "-def charge(amount):\n+def charge(amount, currency):\n     return amount * 2\n" in text
        assert "- forgotten.py:5 refund (possible): thing.open_drawer()" in text
        assert "- prices.csv: in 4 of 5 commits to prices.py" in text
        assert "deleted legacy.py" in text
        assert text.count("return amount * 2") == 1


def test_old_lines_keep_secrets_and_guardrails(project):
    for answer in (build_pack(project, "", RANGE), change_signal(project, RANGE)):
        text = to_json(answer) + to_markdown(answer)
        assert '-password = "[REDACTED]"\n-value = "[REDACTED]"\n+password = "[REDACTED]"' in text
        assert not re.search(f"{SECRET}|{UNNAMED}|hidden (old|new)", text)


@pytest.mark.parametrize("form", ["json", "markdown"])
def test_a_review_keeps_to_its_budget_and_says_what_it_left_out(project, form):
    whole = build_pack(project, "", RANGE, 8000, form)
    for budget in range(350, whole.budget.used_tokens, 300):
        pack = build_pack(project, "", RANGE, budget, form)
        assert estimate_tokens(RENDERERS[form](pack)) <= budget
        assert pack.budget.omitted or (pack.review != whole.review and len(pack.files) == len(whole.files))


def test_a_small_fix_gives_a_short_pack_file(repo):
    steps = "".join(f"    total += {n}\n" for n in range(100))
    text = f"def add(total):\n{steps}\n\n" + "".join(f"def other_{n}():\n    pass\n\n\n" for n in range(50))
    repo.write("sums.py", text)
    repo.commit()
    repo.write("sums.py", text.replace("+= 50", "-= 50").replace("\n", "\r\n"))
    repo.palace("explore", "--full", "--diff", "HEAD", "--format", "markdown")
    pack = (repo.root / ".palace/outputs/context-pack.md").read_text()
    assert "```diff\n@@ -49,7 +49,7 @@ add\n" in pack
    assert "-    total += 50\n+    total -= 50\n" in pack
    assert estimate_tokens(pack) < 150
    repo.palace("check", "--pack")


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", "def f(a): pass", "def f(\n    a,\n): pass", []),
        ("a.py", "def f(a): pass", "def f(a, b=1): pass", [("f", "extended")]),
        ("a.py", "def f(a): pass", "def f(a, b, c=1): pass", [("f", "signature")]),
        ("a.py", "LIMIT = 1", "LIMIT = 2", []),
        ("a.py", "def f():\n    def g(): pass", "def f():\n    pass", []),
        ("a.py", "class A:\n    def f(self): pass", "", [("A", "removed")]),
        ("a.py", f"def f({'long, ' * 50}a): pass", f"def f({'long, ' * 50}b): pass", [("f", "signature")]),
        ("a.ts", "const f = (a: A) => 1", "const f = (a: A, b?: B) => 2", [("f", "extended")]),
        ("a.go", "package a\nfunc F() {}", "package a\nfunc F() error {}", [("F", "signature")]),
    ],
)
def test_which_changes_concern_the_users_of_a_name(path, old, new, expected):
    names = changed_names(Comparison(Version(path, old), Version(path, new)))
    assert [(name.old.qualified, name.change) for name in names] == expected


LINES = st.lists(st.sampled_from(["a", "b", "c"]) | st.integers(0, 99).map(str), max_size=25)


@settings(max_examples=60)
@given(LINES.filter(bool), LINES, st.integers(0, 25), st.sampled_from([0, 150]))
def test_hunks_turn_the_old_text_into_the_new(old, new, position, inserted):
    new[position:position] = [f"new {n}" for n in range(inserted)]
    result, taken = [], 0
    for hunk in hunks_of(Comparison(Version("a.txt", "\n".join(old)), Version("a.txt", "\n".join(new)))):
        diff = hunk.hunk("a.txt")
        start, size = map(int, re.match(r"@@ -(\d+),(\d+)", diff.header).groups())
        start -= bool(size)
        assert start >= taken
        assert [line[1:] for line in diff.lines if line[0] != "+"] == old[start : start + size]
        assert hunk.lines() == new[hunk.start_line - 1 : hunk.end_line]
        result += old[taken:start] + [line[1:] for line in diff.lines if line[0] != "-"]
        taken = start + size
    assert result + old[taken:] == new


def test_a_field_that_two_types_lose_is_blamed_on_the_type_that_the_user_names(repo):
    types = (
        "package action\n\ntype Install struct {\n\tForce bool\n}\n\ntype Undo struct {\n\tForce bool\n}\n"
    )
    repo.write("action/types.go", types)
    repo.write("action/undo.go", "package action\n\nfunc run(u *Undo) bool {\n\treturn u.Force\n}\n")
    repo.commit()
    repo.write("action/types.go", types.replace("Force", "Replace"))
    with Project(repo.root) as opened:
        names = change_signal(opened, "HEAD").review.changed_names
    assert [(name.name, name.new_name, [use.line for use in name.uses]) for name in names] == [
        ("Undo.Force", "Replace", [4]),
        ("Install.Force", "Replace", []),
    ]
    assert [name.ambiguous_lines for name in names] == [0, 1]


def test_a_removed_function_is_found_through_its_package_despite_a_namesake(repo):
    repo.write("go.mod", "module example.com/app\n")
    for version in ("v1", "v2"):
        repo.write(f"{version}/rules/lint.go", "package rules\n\nfunc Lint() {}\n")
        repo.write(f"{version}/rules/other.go", "package rules\n\nfunc Other() {}\n")
        main = f'package main\n\nimport "example.com/app/{version}/rules"\n\n'
        repo.write(f"{version}/main.go", main + "func main() {\n\trules.Other()\n\trules.Lint()\n}\n")
    repo.commit()
    repo.write("v2/rules/lint.go", "package rules\n")
    with Project(repo.root) as opened:
        (name,) = change_signal(opened, "HEAD").review.changed_names
    assert [(use.path, use.line, use.certainty) for use in name.uses] == [("v2/main.go", 7, "resolved")]


@pytest.mark.parametrize(
    ("extension", "declaration", "users"),
    [
        ("py", "class Look:\n    color: str\n", "def paint(a: Look): pass\ndef mix(a: Look, OLD): pass\n"),
        (
            "go",
            "package a\ntype Look int\n",
            "package a\ntype Pen struct {\n\tlook *Look\n}\nfunc paint() Look {}\nfunc mix(a, OLD Look) {}\n",
        ),
        ("ts", "type Look = string\n", "function paint(a: Look[]) {}\nfunction mix(a: Look, OLD) {}\n"),
    ],
)
def test_a_signature_that_only_follows_a_renamed_type_is_not_new(extension, declaration, users):
    comparisons = [
        Comparison(Version(path, text), Version(path, text.replace("Look", "Theme").replace("OLD", "NEW")))
        for path, text in ((f"users.{extension}", users), (f"look.{extension}", declaration))
    ]
    found = [(name.old.qualified, name.change) for name in changed_names(*comparisons)]
    assert found == [("Look", "renamed"), ("mix", "signature")]
