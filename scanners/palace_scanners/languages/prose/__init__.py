"""Markdown and reStructuredText have no grammar here. `formats/sections.py` finds their headings."""

from palace_scanners.language import Language

LANGUAGES = (
    Language("markdown", (".md", ".markdown", ".mdx"), format="sections:Markdown", is_prose=True),
    Language("restructuredtext", (".rst", ".rest"), format="sections:RestructuredText", is_prose=True),
)
