import runpy
from pathlib import Path

import jsonschema

from palace_outputs.schemas import schemas

ROOT = Path(__file__).parents[2]


def test_schemas_and_reference_pages_are_up_to_date():
    files = runpy.run_path(str(ROOT / "scripts" / "generate.py"))["generated_files"]()
    outdated = [
        path.name for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text
    ]
    obsolete = {path.name for path in (ROOT / "schemas").glob("*.json")} - set(schemas())
    assert not outdated and not obsolete, "run scripts/generate.py"


def test_schemas_are_valid():
    assert {"context-pack.schema.json", "change-signal.schema.json"} <= set(schemas())
    for schema in schemas().values():
        jsonschema.Draft202012Validator.check_schema(schema)
