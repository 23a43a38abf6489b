"""SQL has no grammar here. `syntax.py` describes its declarations."""

from palace_scanners.language import Language, UseRules

LANGUAGES = (
    Language(
        "sql", (".sql",), format="declarations:Declarations", is_schema=True, uses=UseRules(ignores_case=True)
    ),
)
