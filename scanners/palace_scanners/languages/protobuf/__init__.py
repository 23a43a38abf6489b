"""Protobuf has no grammar here. `syntax.py` describes its declarations."""

from palace_scanners.language import Language

LANGUAGES = (Language("protobuf", (".proto",), format="declarations:Declarations", is_schema=True),)
