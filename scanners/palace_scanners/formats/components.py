"""Reads Vue and Svelte components by parsing their script blocks, and adds the calls in their templates."""

import re

from palace_scanners.extract.extractor import extract
from palace_scanners.facts import FileFacts
from palace_scanners.formats import Format
from palace_scanners.formats.templates import code_spans, template_calls
from palace_scanners.language import Language
from palace_scanners.languages import BY_NAME

# A comment is matched only so that a script inside it is skipped.
_SCRIPT = re.compile(
    r"""<!--.*?(?:-->|\Z)|<script(?=[\s>])(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)(?<!/)>"""
    r"(?P<code>.*?)(?:</script\s*>|\Z)",
    re.DOTALL,
)
_KIND = re.compile(r"""(?:^|\s)(?:lang|type)\s*=\s*["']?(?:\w+/)?([\w+-]+)""")
_LANGUAGES = {
    **dict.fromkeys(("js", "jsx", "javascript", "module", "babel"), "javascript"),
    **dict.fromkeys(("ts", "typescript"), "typescript"),
    "tsx": "tsx",
}


class ComponentFormat(Format):
    has_template = True

    def code(self, text: str) -> str:
        return _scripts(text)[1]

    def template_code(self, text: bytes) -> list[tuple[int, int]]:
        return code_spans(text)

    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        facts = extract(*_scripts(text))
        facts.references.calls += template_calls(text.encode("utf-8", "replace"))
        return facts

    def fingerprinted_code(self, language: Language, text: str) -> tuple[Language, str]:
        # Stored fingerprints depend on the grammar, and those of plain JavaScript blocks use TypeScript's.
        return BY_NAME["tsx" if re.search("lang=.[jt]sx", text) else "typescript"], _scripts(text)[1]


def _scripts(text: str) -> tuple[Language, str]:
    """Return the scripts' language, and their code with blank lines in place of everything else."""
    parts: list[str] = []
    position, language = 0, "javascript"
    for block in _SCRIPT.finditer(text):
        kinds = [_LANGUAGES.get(kind) for kind in _KIND.findall(block["attributes"] or "")]
        if block["code"] is None or None in kinds:
            continue
        language = next((kind for kind in kinds if kind and kind != "javascript"), language)
        gap = "\n" * text.count("\n", position, block.start("code"))
        parts += [gap or (";" if parts else ""), block["code"]]
        position = block.end("code")
    return BY_NAME[language], "".join(parts)
