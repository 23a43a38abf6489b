"""Terraform has no grammar here. `syntax.py` describes its declarations."""

from palace_scanners.language import Language

LANGUAGES = (Language("terraform", (".tf",), format="declarations:Declarations", is_schema=True),)
