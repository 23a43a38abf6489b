from palace_scanners.chunks import chunks_of
from palace_scanners.scanner import scan_text


def symbols(path, text):
    return {symbol.qualified: symbol for symbol in scan_text(path, text)[1].symbols}


def imports(path, text):
    return [(i.module, i.name, i.alias) for i in scan_text(path, text)[1].imports]


def test_python_symbols_have_signatures_docs_and_decorators():
    found = symbols(
        "a.py",
        'class A(B):\n    """About A.\n\n    More."""\n\n'
        "    @property\n    def size(\n        self,\n    ) -> int:\n"
        "        # why\n        return 1\n",
    )
    assert (found["A"].signature, found["A"].doc) == ("class A(B)", "About A.")
    size = found["A.size"]
    assert (size.kind, size.first_line, size.line, size.end_line) == ("method", 6, 7, 11)
    assert size.signature == "def size(self) -> int"


def test_imports_keep_their_names_and_aliases():
    assert imports("a.py", "import os.path as p\nfrom ..x import a, b as c\nfrom y import *\n") == [
        ("os.path", "", "p"),
        ("..x", "a", ""),
        ("..x", "b", "c"),
        ("y", "*", ""),
    ]
    script = 'import d, { a as b } from "./m"\nimport "./side"\nconst { c } = require("./n")\n'
    assert imports("a.js", script) == [
        ("./m", "default", "d"),
        ("./m", "a", "b"),
        ("./side", "", ""),
        ("./n", "c", ""),
    ]
    assert imports("a.go", 'package a\nimport (\n\t"fmt"\n\tx "a/b"\n)\n') == [
        ("fmt", "", ""),
        ("a/b", "", "x"),
    ]


def test_a_licence_header_is_not_the_files_doc():
    text = "// Copyright 2020 Someone.\n\n// Package box stores things.\npackage box\n"
    assert scan_text("a.go", text)[1].doc == "Package box stores things."


def test_markdown_sections_ignore_fenced_code_and_front_matter():
    found = symbols("a.md", "---\ntitle: x\n---\n# C#\nIntro.\n```sh\n# comment\n```\nNext\n----\ntext\n")
    assert [(s.name, s.line, s.end_line) for s in found.values()] == [("C#", 4, 11), ("Next", 9, 11)]


def test_restructuredtext_levels_follow_first_use():
    found = symbols("a.rst", "=====\nTitle\n=====\n\nOne\n---\n\ntext\n\nTwo\n---\nend\n")
    assert [(s.name, s.first_line, s.end_line, s.parent) for s in found.values()] == [
        ("Title", 1, 12, -1),
        ("One", 5, 9, 0),
        ("Two", 10, 12, 0),
    ]


def test_chunks_cover_each_line_of_text_once():
    text = (
        "import a\n\nclass A:\n    x = 1\n\n    def f(self):\n        def g(): pass\n\n    y = 2\n"
        + "z()\n" * 200
    )
    lines = text.split("\n")
    chunks = chunks_of(lines, scan_text("a.py", text)[1].symbols)
    covered = [n for chunk in chunks for n in range(chunk.start_line, chunk.end_line + 1) if lines[n - 1]]
    assert covered == [n for n, line in enumerate(lines, 1) if line]
    assert [(c.start_line, c.end_line) for c in chunks[:4]] == [(1, 1), (3, 4), (6, 7), (9, 9)]
