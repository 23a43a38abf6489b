"""Random small programs in every parsed language, in which one name stands in many senses.

In a template, `NAME` is the name, and `ID` is a number that makes other names differ.
"""

import json
import random
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Syntax:
    suffix: str
    definition: str
    use: str
    """Its line with the name is a true use, in the definition's own file."""
    shadow: str
    namesake: str
    string: str
    comment: str = "// TEXT"
    frame: str = "BODY"


_C = Syntax(
    ".c",
    "int NAME(int x) { return x; }",
    "int useID(void) {\n  return NAME(1) + NAME(2);\n}",
    "int hideID(int NAME) {\n  return NAME + 1;\n}",
    "struct BoxID {\n  int NAME;\n};",
    'const char *textID = "TEXT";',
    "/* TEXT\n   NAME */",
)
_SCRIPT = Syntax(
    ".js",
    "export function NAME(x) { return x }",
    "function useID() {\n  return [1].map(NAME)\n}",
    "function hideID(NAME) {\n  return { NAME }\n}",
    "class BoxID {\n  NAME() { return this.NAME }\n}",
    "const textID = `TEXT\nNAME`",
)
_TYPED = replace(_SCRIPT, suffix=".ts", namesake="interface BoxID {\n  NAME?: number\n}")
_PYTHON = Syntax(
    ".py",
    "def NAME(x): return x",
    "def useID():\n    return f'{NAME(1)}'",
    "def hideID(NAME):\n    return dict(NAME=NAME)",
    "class BoxID:\n    def NAME(self):\n        return self.NAME",
    'textID = """TEXT\nNAME"""',
    "# TEXT",
)
_JAVA = Syntax(
    ".java",
    "static int NAME(int x) { return x; }",
    "int useID() {\n  return NAME(1);\n}",
    "int hideID(int NAME) {\n  return NAME + 1;\n}",
    "class BoxID {\n  int NAME() { return this.NAME(); }\n}",
    'String textID = "TEXT";',
    frame="class MainID {\nBODY\n}",
)
SYNTAXES = {
    "bash": Syntax(
        ".sh",
        "NAME() { echo 1; }",
        'useID() {\n  echo "$(NAME 1)"\n}',
        'hideID() {\n  local NAME=1\n  echo "$NAME"\n}',
        "ls --NAME ./NAME",
        "cat <<'END'\nTEXT\nEND",
        "# TEXT",
    ),
    "c": _C,
    "cpp": replace(_C, suffix=".cpp", namesake="struct BoxID {\n  int NAME() { return this->NAME(); }\n};"),
    "csharp": replace(_JAVA, suffix=".cs", use='string useID() {\n  return $"{NAME(1)}";\n}'),
    "dart": Syntax(
        ".dart",
        "int NAME(int x) => x;",
        "String useID() {\n  return '${NAME(1)}' +\n    'a $NAME b';\n}",
        "int hideID(int NAME) {\n  return NAME + 1;\n}",
        "class BoxID {\n  int NAME() => this.NAME();\n}",
        "final textID = 'TEXT ${1} NAME';",
    ),
    "elixir": Syntax(
        ".ex",
        "def NAME(x), do: x",
        'def useID do\n  "#{NAME(1)}"\nend',
        "def hideID(NAME) do\n  NAME + 1\nend",
        "defmodule BoxID do\n  def NAME, do: %{NAME: :NAME}\nend",
        '@textID """\nTEXT\n"""',
        "# TEXT",
        frame="defmodule Shop.MainID do\nBODY\nend",
    ),
    "go": Syntax(
        ".go",
        "func NAME(x int) int { return x }",
        "var useID = []func(int) int{\n\tNAME,\n}",
        "func hideID() int {\n\tNAME := 1\n\treturn NAME\n}",
        "type BoxID struct {\n\tNAME int\n}",
        "const textID = `TEXT\nNAME`",
        frame="package main\nBODY",
    ),
    "java": _JAVA,
    "javascript": _SCRIPT,
    "kotlin": Syntax(
        ".kt",
        "fun NAME(x: Int) = x",
        'fun useID(): String {\n  return "${NAME(1)}"\n}',
        "fun hideID(NAME: Int): Int {\n  return NAME + 1\n}",
        "class BoxID {\n  fun NAME(): Int = this.NAME()\n}",
        'val textID = "TEXT"',
    ),
    "lua": Syntax(
        ".lua",
        "local function NAME(x) return x end",
        "function useID()\n  return NAME(1)\nend",
        "function hideID(NAME)\n  return NAME + 1\nend",
        "function BoxID:NAME()\n  return self:NAME()\nend",
        "local textID = [[TEXT\nNAME]]",
        "-- TEXT",
    ),
    "notebook": replace(_PYTHON, suffix=".ipynb"),
    "objc": replace(
        _C,
        suffix=".m",
        namesake="@implementation BoxID\n- (int)NAME:(int)x {\n  return [self NAME:x];\n}\n@end",
        string='NSString *textID = @"TEXT";',
        frame="#import <Foundation/Foundation.h>\nBODY",
    ),
    "php": Syntax(
        ".php",
        "function NAME($x) { return $x; }",
        "function useID() {\n  return NAME(1);\n}",
        "function hideID($NAME) {\n  return $NAME + 1;\n}",
        "class BoxID {\n  function NAME() { return $this->NAME(); }\n}",
        "$textID = 'TEXT';",
        frame="<p>NAME</p>\n<?php\nBODY",
    ),
    "python": _PYTHON,
    "ruby": Syntax(
        ".rb",
        "def NAME(x) = x",
        'def useID\n  "#{NAME(1)}"\nend',
        "def hideID(NAME)\n  NAME + 1\nend",
        "class BoxID\n  def NAME\n    @NAME\n  end\nend",
        "textID = <<~END\n  TEXT\nEND",
        "# TEXT",
    ),
    "rust": Syntax(
        ".rs",
        "pub fn NAME(x: i32) -> i32 { x }",
        'fn useID() {\n    println!("{}", NAME(1));\n}',
        "fn hideID() -> i32 {\n    let NAME = 1;\n    NAME\n}",
        "struct BoxID {\n    NAME: i32,\n}",
        'const TID: &str = r#"TEXT"#;',
    ),
    "scala": Syntax(
        ".scala",
        "def NAME(x: Int) = x",
        'def useID(): String = {\n  s"${NAME(1)}" +\n    s"a $NAME b"\n}',
        "def hideID(NAME: Int): Int = {\n  NAME + 1\n}",
        "class BoxID {\n  def NAME(): Int = this.NAME()\n}",
        'val textID = "TEXT" + s"${1} NAME"',
    ),
    "svelte": replace(_SCRIPT, suffix=".svelte", frame="<script>\nBODY\n</script>\n<p>{NAME(1)}</p>"),
    "swift": Syntax(
        ".swift",
        "func NAME(_ x: Int) -> Int { return x }",
        'func useID() -> String {\n  return "\\(NAME(1))"\n}',
        "func hideID(NAME: Int) -> Int {\n  return NAME + 1\n}",
        "struct BoxID {\n  var NAME: Int\n}",
        'let textID = "TEXT"',
    ),
    "tsx": replace(_TYPED, suffix=".tsx", use="const UseID = () => (\n  <p onClick={NAME}>x</p>\n)"),
    "typescript": _TYPED,
    "vue": replace(
        _SCRIPT,
        suffix=".vue",
        frame='<template><p @click="NAME" /></template>\n<script>\nBODY\n</script>\n<style>.NAME {}</style>',
    ),
}
_TEXTS = ("NAME", "déjà vu, NAME à côté", "éNAME NAMEé", "NAME(1).NAME", "a\fb NAME", "xNAME NAME_x NAME2")
_DEBRIS = ("NAME((", '"NAME', "} NAME ]", "/* NAME", "@NAME.$NAME::", "'''NAME", "<NAME", "a\rNAME", "\\")
_ENCODINGS = ("utf-8", "utf-8", "utf-8-sig", "cp1252", "utf-16")
_OTHER_FILES = ("a.md", "a.rst", "a.json", "a.yaml", "a.sql", "a.html", "a.erl", "Makefile", "a.min.js", "a")


@dataclass(frozen=True)
class Program:
    name: str
    texts: dict[str, str]
    files: dict[str, bytes]
    home: str
    """The file with the definition. Its syntax is never broken."""
    definition_line: int
    use_lines: list[int]
    text_lines: list[int]


def generate(language: str, seed: int) -> Program:
    chance, syntax = random.Random(f"{language} {seed}"), SYNTAXES[language]
    name, folder = chance.choice(("%s_sum%d", "%sSum%d", "%s%dsum")) % (language, seed), f"{language}{seed}"

    def filled(template: str) -> str:
        text = template.replace("TEXT", chance.choice(_TEXTS)).replace("ID", str(chance.randrange(10**6)))
        return text.replace("NAME", name)

    def code(*more: str) -> list[tuple[str, str]]:
        """Each line, with the template that it came from."""
        usual = [syntax.use, syntax.shadow, syntax.namesake, syntax.string, syntax.comment]
        templates = [*usual, *chance.choices(usual, k=3), *more]
        chance.shuffle(templates)
        before, _, after = syntax.frame.partition("BODY")
        pieces = [before.strip(), *templates, after.strip()]
        lines = [(line, piece) for piece in pieces if piece for line in filled(piece).split("\n")]
        return _in_notebook(lines) if language == "notebook" else lines

    home, lines = f"{folder}/home{syntax.suffix}", code(syntax.definition)
    broken = code(syntax.definition, *chance.sample(_DEBRIS, 2))
    texts = {
        home: "\n".join(line for line, _ in lines),
        f"{folder}/broken{syntax.suffix}": "\n".join(line for line, _ in broken)[: -chance.randint(1, 60)],
        f"{folder}/tests/other{syntax.suffix}": "\n".join(line for line, _ in code()),
        f"{folder}/foreign{chance.choice(list(SYNTAXES.values())).suffix}": filled(syntax.use),
        f"{folder}/{chance.choice(_OTHER_FILES)}": filled("TEXT\n\nNAME: NAME\n"),
    }
    files = {
        path: text.replace("\n", chance.choice(("\n", "\r\n"))).encode(chance.choice(_ENCODINGS))
        for path, text in texts.items()
    }

    def numbers(*templates: str) -> list[int]:
        return [n for n, (line, source) in enumerate(lines, 1) if source in templates and name in line]

    definition_line, uses = numbers(syntax.definition)[0], numbers(syntax.use)
    return Program(name, texts, files, home, definition_line, uses, numbers(syntax.comment, syntax.string))


def _in_notebook(lines: list[tuple[str, str]]) -> list[tuple[str, str]]:
    source = [(json.dumps(f"{line}\n", ensure_ascii=False) + ",", template) for line, template in lines]
    start = ("{", '"nbformat": 4, "metadata": {},', '"cells": [{', '"cell_type": "code",', '"source": [')
    return [*((line, "") for line in start), *source, ('""', ""), ("]", ""), ("}]}", "")]
