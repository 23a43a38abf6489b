"""Source that a grammar takes too long over, where no worker's watchdog stands guard."""

import pytest

from palace.operations.changes.change_signal import change_signal
from palace_scanners import time_limit
from palace_scanners.scanner import scan_text

# The first is slow to parse, the second to query.
SLOW = {"angles.cpp": "a<b<\n" * 40_000, "brackets.py": "[\n" * 500_000}


@pytest.mark.parametrize("path", SLOW)
def test_a_note_falls_back_to_the_files_bytes(tools, shop, monkeypatch, path):
    monkeypatch.setattr(time_limit, "SECONDS", 0.3)
    shop.write(".palace/palace.jsonc", f'{{"exclude": ["{path}"]}}')  # spares the scan's longer wait
    shop.write(path, SLOW[path])
    stored = tools.json("store", content="Written by the old tool", scope="file", scopePath=path)
    assert f"Notes on {path} take any edit to it as a change" in stored["warnings"][0]
    assert tools.json("recall")["records"][0]["anchor"] == "current"
    shop.write(path, SLOW[path] + "\n")
    assert tools.json("recall")["records"][0]["anchor"] == "changed"


def test_a_signal_names_the_file_whose_symbols_it_lacks(tools, shop, monkeypatch):
    monkeypatch.setattr(time_limit, "SECONDS", 0.3)
    shop.write("angles.cpp", SLOW["angles.cpp"])
    shop.commit()
    shop.write("angles.cpp", "int mended() { return 1; }\n")
    with tools.project.operation():
        (change,) = change_signal(tools.project, "HEAD").changes
        (warning,) = tools.project.workspace.warnings
    assert (change.path, change.symbols) == ("angles.cpp", [])
    assert warning == "No changed symbols are known for angles.cpp: parsing it took over 0.3 s."


def test_a_limited_parse_gives_the_same_facts():
    text = "".join(f'def 账单_{n}(é):\n    """Début."""\n    return super().año(é)\n' for n in range(500))
    with time_limit.time_limit():
        limited = scan_text("a.py", text)
    assert limited == scan_text("a.py", text)
