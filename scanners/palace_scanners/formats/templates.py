"""Finds the code in a Vue or Svelte template, and the calls that it makes."""

import re
from collections.abc import Iterator

from palace_scanners.facts import Call

Span = tuple[int, int]

_MARKUP = re.compile(
    rb"<!--.*?(?:-->|\Z)|<script(?=[\s>]).*?(?:</script\s*>|\Z)"
    rb"|<style(?=[\s>])(?P<style>.*?)(?:</style\s*>|\Z)"
    # Another template language, such as Pug, can't be told from its text.
    rb"|<template\s+lang=.(?!html)(?P<foreign>.*?)(?:</template\s*>|\Z)"
    rb"|</?(?P<tag>[A-Za-z][\w.-]*+)"
    rb"""|(?<=\s)(?:(?:v-|[:@\#])[^\s=<>"']*+|ref)\s*=\s*(?P<quote>["'])(?P<value>.*?)(?:(?P=quote)|\Z)"""
    rb"|(?<=\s)(?:bind|class|style|use|transition|in|out|animate):(?P<directive>[\w$.]++)"
    rb"|(?P<brace>\{)",
    re.DOTALL,
)
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_BRACE = re.compile(_STRING + rb"|[{}]")
_BOUND_IN_STYLE = re.compile(rb"v-bind\(([^)\n]{1,200})")
_CALL = re.compile(_STRING + rb"|(?<![\w$.#:@])([A-Za-z_$][\w$]*+(?:\.[A-Za-z_$][\w$]*+)*+)\(")


def code_spans(text: bytes) -> list[Span]:
    return [span for span, _ in _code(text)]


def template_calls(text: bytes) -> Iterator[Call]:
    """Rendering a component calls it. A tag of one word in lower case is HTML."""
    line, counted = 1, 0
    for start, chain in _called(text):
        line, counted = line + text.count(b"\n", counted, start), start
        yield Call(chain, line, 0)


def _called(text: bytes) -> Iterator[tuple[int, str]]:
    for (start, end), is_tag in _code(text):
        if not is_tag:
            yield from ((c.start(), c[1].decode()) for c in _CALL.finditer(text, start, end) if c[1])
        elif text[start - 1] != ord("/") and ("-" in (tag := text[start:end].decode()) or not tag.islower()):
            yield start, "".join(part[:1].upper() + part[1:] for part in tag.split("-"))


def _code(text: bytes) -> Iterator[tuple[Span, bool]]:
    """Yield each stretch of code, and whether it is the name of a tag."""
    position = 0
    while found := _MARKUP.search(text, position):
        position, part = found.end(), found.lastgroup
        if part == "brace":
            position = _closing(text, position)
            yield (found.end(), position), False
        elif part == "style":
            yield from ((bound.span(1), False) for bound in _BOUND_IN_STYLE.finditer(text, *found.span(part)))
        elif part:
            yield found.span(part), part == "tag"


def _closing(text: bytes, position: int) -> int:
    depth = 1
    for found in _BRACE.finditer(text, position):
        depth += (found[0] == b"{") - (found[0] == b"}")
        if depth == 0:
            return found.start()
    return len(text)
