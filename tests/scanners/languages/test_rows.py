"""The table of languages is consistent, and cheap enough for every command to load."""

import subprocess
import sys

import pytest

from palace_scanners.languages import LANGUAGES


@pytest.mark.parametrize("field", ["suffixes", "file_names", "interpreters"])
def test_no_two_languages_claim_the_same_files(field):
    claims = [claim for language in LANGUAGES for claim in getattr(language, field)]
    assert len(claims) == len(set(claims))


def test_loading_the_rows_loads_no_parser_and_no_rules():
    program = "import sys, palace_scanners.languages; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "palace_scanners.languages.bash" in loaded
    assert not [m for m in loaded if m.startswith("tree_sitter") or m.endswith((".imports", ".adjustments"))]
