import re

from palace_outputs.blocks import Code, Fields, Heading, Item, Table, Text, name
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.search import SearchResult, SearchResults
from palace_outputs.documents.index import ScanReport, Skipped
from palace_outputs.render.terminal import blocks_to_terminal, to_terminal


def test_control_characters_are_shown_as_text():
    text = "a\x1b[2J\x07\x9b\u202eb"
    blocks = [Heading(text), Item(name(text)), Fields({text: text}), Table([text], [[text]])]
    shown = blocks_to_terminal([*blocks, Code([text], 1, symbol=text)], color=False, width=200)
    assert shown.replace("\n", "").isprintable()
    assert shown.count(r"a\x1b[2J\x07\x9b\u202eb") == 8


def test_prose_wraps_code_is_clipped_and_names_stay_whole():
    blocks = [Text("word " * 20, name("my work/a file.py")), Code(["账" * 50], 1)]
    plain = blocks_to_terminal(blocks, color=False, width=30)
    assert max(len(line) + line.count("账") for line in plain.split("\n")) <= 30
    assert "my work/a file.py" in plain
    colored = blocks_to_terminal(blocks, color=True, width=30)
    assert colored != plain
    assert re.sub(r"\x1b\[[\d;]*m| ", "", colored) == plain.replace(" ", "")


def test_results_come_in_rank_order_with_line_numbers():
    match = Excerpt(symbol="pay", start_line=9, end_line=10, content="def pay():\n\x0cpass")
    results = [
        SearchResult(path=path, room=room, score=1, why="", matches=[match])
        for path, room in [("a.py", "shop"), ("b.py", "auth"), ("c.py", "shop")]
    ]
    shown = to_terminal(SearchResults(scan_id="", results=results, omitted={"results": 4}), False, 80)
    assert re.findall(r"\d\. \S+", shown) == ["1. a.py", "2. b.py", "3. c.py"]
    assert r"10 │ \x0cpass" in shown
    assert shown.endswith("4 more files matched less well.")


def test_skipped_files_are_grouped_by_reason():
    counts = {
        "file_count": 1,
        "symbol_count": 0,
        "relationship_count": 0,
        "room_count": 1,
        "updated_count": 0,
    }
    skipped = [Skipped(path=f"{number}.png", reason="binary") for number in range(300)]
    report = ScanReport(scan_id="", scan_time="", commit=None, skipped=skipped, **counts)
    assert "binary: 0.png, 1.png, 2.png, 3.png, 4.png and 295 more" in to_terminal(report, False, 80)
