"""Recall at 5 on 60 notes about Flask: python tests/benchmarks/recall.py FLASK_CLONE WRITER_PYTHON

WRITER_PYTHON is the Python of an installed release. That release stores the notes in a clone of Flask 3.1.2,
and then both it and this checkout are asked the questions. Both need the `semantic` extra.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).with_name("recall_data")
STORE = """
import json, sys
from palace import Palace
with Palace(".") as palace:
    palace.scan()
    print(json.dumps([palace.store(**note)["id"] for note in json.load(sys.stdin)]))
"""
ASK = """
import json, sys
queries, semantic = json.load(sys.stdin)
if not semantic:
    sys.modules["lancedb"] = None  # Palace then finds the extra missing
from palace import Palace
with Palace(".") as palace:
    answers = [palace.recall(query, limit=5) for query in queries]
assert all(bool(answer.get("caveat")) != semantic for answer in answers), answers[0].get("caveat")
print(json.dumps([[record["id"] for record in answer["records"]] for answer in answers]))
"""


def rows(name):
    lines = (DATA / name).read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


def run(python, program, given, folder):
    environment = os.environ | {"PALACE_HOME": str(folder.with_suffix(".home")), "PALACE_MEMORY_URL": ""}
    command = [python, "-c", program]
    return json.loads(
        subprocess.check_output(command, input=json.dumps(given), text=True, cwd=folder, env=environment)
    )


def measure(flask, release, folder, *, keywords):
    questions = rows("questions.txt")
    files = {symbol: f"src/flask/{file}" for file, symbol, *_ in questions}
    notes = [
        {"content": text, "path": files[symbol], "symbol": symbol, "tags": tags.split(", ") * keywords}
        for symbol, text, tags in rows("notes.txt")
    ]
    clone = ["git", "-c", "advice.detachedHead=false", "clone", "-q", "--shared", "-b", "3.1.2"]
    subprocess.run([*clone, flask, folder], check=True)
    ids = dict(zip((note["symbol"] for note in notes), run(release, STORE, notes, folder), strict=True))
    for name, python, wordings in (
        ("release", release, 1),
        ("now", sys.executable, 1),
        ("now", sys.executable, 2),
    ):
        figures = []
        queries = [" | ".join(row[2 : 2 + wordings]) for row in questions]
        for semantic in (False, True):
            answers = run(python, ASK, [queries, semantic], folder)
            found = sum(ids[row[1]] in answer for row, answer in zip(questions, answers, strict=True))
            figures.append(f"{found}/{len(questions)} {'with' if semantic else 'without'} the extra")
        print(
            f"{name}, {'with' if keywords else 'no'} tags, {wordings} wording(s): {', '.join(figures)}",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for keywords in (False, True):
            measure(
                *map(os.path.abspath, sys.argv[1:]), Path(scratch, f"flask-{keywords}"), keywords=keywords
            )
