"""Vue and Svelte: the script blocks of a component, parsed on their true lines."""

import re

from palace_scanners.extract.extractor import extract
from palace_scanners.facts import FileFacts
from palace_scanners.languages import BY_NAME

# A comment is matched only so that a script inside it is passed over.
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


def component_facts(text: str) -> FileFacts:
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
    return extract(BY_NAME[language], "".join(parts))
