"""Code inside other files: notebooks, components, and scripts with no ending."""

import base64
import json
import random

import pytest

from palace import Palace
from palace.workspace.files.reading import SkipReason, source_of
from palace_scanners.languages import language_of
from palace_scanners.scanner import scan_text

IMAGE = base64.b64encode(random.Random(1).randbytes(150_000)).decode()


def cell(source, kind="code"):
    outputs = [{"output_type": "display_data", "data": {"image/png": IMAGE, "text/plain": ["zebra"]}}]
    return {"cell_type": kind, "metadata": {}, "outputs": outputs, "source": source}


def notebook(*cells, indent=1, language="python"):
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"language": language}}}, indent=indent)


def symbols(path, text):
    return {symbol.qualified: symbol for symbol in scan_text(path, text)[1].symbols}


def line_with(text, fragment):
    return text.count("\n", 0, text.index(fragment)) + 1


@pytest.mark.parametrize("written", [list, "".join], ids=["lines", "one string"])
def test_a_notebook_gives_its_code_and_never_its_outputs(repo, written):
    text = notebook(
        cell(["Calibration of the model\n", f"![](data:image/png;base64,{IMAGE})\n", "to fit"], "markdown"),
        cell(written(["# tuning"])),
        cell(written(["%time\n", "def fit():\n", '    return "model"'])),
        cell(written(["    fit()"])),
    )
    repo.write("train.ipynb", text)
    with Palace(repo.root) as palace:
        found, prose, pack = palace.explore("fit"), palace.explore("calibration"), palace.pack("fit model")
        assert not palace.explore("zebra")["results"]
    match = found["results"][0]["matches"][0]
    assert (match["symbol"], match["startLine"]) == ("fit", line_with(text, "def fit"))
    assert match["content"] == "\n".join(text.split("\n")[match["startLine"] - 1 : match["endLine"]])
    assert "Calibration" in prose["results"][0]["matches"][0]["content"]
    assert "def fit" in json.dumps(pack)
    assert IMAGE[:40] not in json.dumps([found, prose, pack])


def test_a_notebook_on_one_line_is_skipped_with_a_reason():
    text = notebook(cell(["def fit(): pass"]), indent=None)
    assert source_of("train.ipynb", text.encode()) is SkipReason.MINIFIED


def test_a_notebook_that_is_cut_short_keeps_its_whole_cells():
    text = notebook(cell(["def fit(): pass"]), cell(["def predict(): pass"]))
    assert list(symbols("train.ipynb", text[: len(text) * 3 // 4])) == ["fit"]


@pytest.mark.parametrize("text", ["", "]]}", '"', '{"cells": [3, {"source": [null, "\\x"]}]}', "[" * 50_000])
def test_a_broken_notebook_has_no_symbols(text):
    assert symbols("train.ipynb", text) == {}


def test_another_kernel_is_not_read_as_python():
    assert symbols("train.ipynb", notebook(cell(["total = 1"]), language="R")) == {}


def test_only_script_blocks_of_a_component_are_parsed():
    text = (
        "<p>é function prose() {}</p>\n"
        '<script type="application/ld+json">function data() {}</script>\n'
        '<script src="other.js" />\n'
        "<script\n  lang='ts'\n>function first(a: number) {}</script><script>function second() {}</script>\n"
    )
    assert {name: s.line for name, s in symbols("A.vue", text).items()} == {"first": 6, "second": 6}


@pytest.mark.parametrize(
    ("first_line", "language"),
    [
        ("#!/bin/sh -e", "bash"),
        ("#! /usr/bin/env bash", "bash"),
        ("#!/usr/bin/python3.11", "python"),
        ("#!/usr/bin/env -S node --no-warnings", "javascript"),
        ("#!/usr/bin/env ruby", "ruby"),
        ("#!/usr/bin/env fish", "text"),
        ("# /bin/sh", "text"),
    ],
)
def test_a_script_is_known_by_its_interpreter(first_line, language):
    assert language_of("bin.d/run", f"{first_line}\n").name == language
