"""What a fingerprint ignores, and what it must not."""

import pytest

from palace_scanners.fingerprints import Fingerprints

SAME = [
    ("a.py", 'def f():\n    """Do\n    it."""\n', "def f():\n  '''\n  Do it.\n  '''\n"),
    (
        "a.py",
        "def f(): return 'it\\'s', 0XFF",
        'def f():\n    return (\n        "it\'s",\n        0xff,\n    )',
    ),
    ("a.py", "def f(): return 'a' \\\n 'b', f'{x+1} y'", 'def f(): return "ab", f"{x + 1} y"'),
    ("a.py", "def f():\n    return '''a\nb'''\n", "def f():\r\n    return '''a\r\nb'''\r\n"),
    ("a.js", "const f = x => ({a: 'b'});", 'const f = (x) => ({\n  a: "b",\n})'),
    ("a.ts", "const f = x => x", "const f = (x) => x;"),
    ("a.ts", "interface f { a: 1, b: 'x' | 'y' }", 'interface f {\n a: 1;\n b:\n  | "x"\n  | "y";\n}'),
    ("a.tsx", "function f() { return <p>a b</p> }", "function f() { return (<p>\n  a\n  b\n</p>); }"),
    (
        "a.vue",
        "<script>function f() { g('a') }</script>",
        '<p/>\n<script>\nfunction f() { g("a"); }\n</script>',
    ),
    ("a.rs", "fn f(a: u8) -> u8 { g(a) }", "/// Doc.\nfn f(\n a: u8,\n) -> u8 {\n g((a),) // x\n}"),
    ("a.java", "class f { int g() { return a+b; } }", "class f {\n int g() { /* x */ return (a + b); }\n}"),
    ("a.kt", "fun f(a: Int) = g(a)", "fun f(\n a: Int,\n) = (g(a)) // x"),
    ("a.cs", "class f { int G() => a+b; }", "class f\n{\n // x\n int G() => (a + b);\n}"),
    ("a.php", "<?php function f() { return g('a'); }", '<?php\nfunction f() {\n return (g("a",)); # x\n}'),
    ("a.c", "int f(int a) { return a+1; }", "int\nf(int a)\n{\n /* x */ return (a + 1);\n}"),
    ("a.cpp", "int f(int a) { return a+1; }", "int f(int a) {\n return (a + 1); // x\n}"),
    ("a.rb", "def f(a)\n  g('a')\nend", 'def f(a)\n  # x\n    g("a")\nend'),
    ("a.swift", "func f(a: Int) { g(a); h() }", "func f(a: Int) {\n // x\n g(a)\n h()\n}"),
    ("a.sh", "f() { a; b 'c'; }", 'f() {\n  a # x\n  b "c"\n}'),
    ("a.md", "# f\n\nOne two\nthree.\n", "# f\nOne\ntwo three.\n"),
]
DIFFERENT = [
    ("a.py", "def f():\n  if a:\n    b()\n    c()\n", "def f():\n  if a:\n    b()\n  c()\n"),
    ("a.py", "def f(): return (a + b) * c", "def f(): return a + b * c"),
    ("a.py", "def f(): return (a,)", "def f(): return (a)"),
    ("a.py", "def f(): return a[b,]", "def f(): return a[b]"),
    ("a.py", "def f(): return a()", "def f(): return a"),
    ("a.py", "def f(): return 'a b'", "def f(): return 'a  b'"),
    ("a.py", "def f(): return 'a'", "def f(): return b'a'"),
    ("a.py", "def f(): return f'{a} \\n b'", "def f(): return f'{a} \\n  b'"),
    ("a.py", "@cache\ndef f(): pass", "def f(): pass"),
    ("a.py", "def f(): pass", "async def f(): pass"),
    ("a.ts", "class A { @Get('a') f() {} }", "class A { @Get('b') f() {} }"),
    ("a.ts", "function f() { return `a ${b}` }", "function f() { return `a  ${b}` }"),
    ("a.js", "function f() { return [a, , b] }", "function f() { return [a, b] }"),
    ("a.js", "function f() { for (a;;) b }", "function f() { for (;a;) b }"),
    ("a.go", "package p\nfunc f() { g(`a b`) }", "package p\nfunc f() { g(`a  b`) }"),
    ("a.rs", "#[inline]\nfn f() {}", "fn f() {}"),
    ("a.rs", "fn f() -> u8 { a }", "fn f() -> u8 { a; }"),
    ("a.sh", "f() { echo '$a'; }", 'f() { echo "$a"; }'),
    ("a.rb", "def f\n  <<~A\n    one\n  A\nend", "def f\n  <<~A\n    two\n  A\nend"),
]


def hash_of_f(path, text):
    return next(unit.hash for unit in Fingerprints(path, text).symbols.values() if unit.symbol.name == "f")


@pytest.mark.parametrize(("path", "one", "other"), SAME)
def test_layout_is_ignored(path, one, other):
    assert hash_of_f(path, one) == hash_of_f(path, other)


@pytest.mark.parametrize(("path", "one", "other"), DIFFERENT)
def test_meaning_is_not(path, one, other):
    assert hash_of_f(path, one) != hash_of_f(path, other)


def test_unparsed_text_keeps_its_nesting():
    texts = ["a:\n  b: 'c'\n", 'a:\n\n    b:  "c"\n', "a:\nb: 'c'\n"]
    nested, respaced, flat = (Fingerprints("a.yml", text).whole.hash for text in texts)
    assert nested == respaced != flat


def test_a_deep_tree_does_not_overflow_the_stack():
    deep = "def f(): return " + " + ".join(["a"] * 3000)
    assert hash_of_f("a.py", deep) != hash_of_f("a.py", deep + " + a")
