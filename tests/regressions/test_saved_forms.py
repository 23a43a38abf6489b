"""Files as people and Windows save them: the clean result, or a message that names the cause."""

import json

import msgspec
import pytest

from palace import PalaceError
from palace.memory.records import NOTES_PATH, Record
from palace.operations.admin.transfer import export_text, import_data
from palace.project import Project
from palace.workspace.config.settings import CuratedRoom, load_config, load_rooms, parse_config, parse_room
from palace.workspace.discovery import CONFIG_PATH

FORMS = {
    "utf8_mark": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16_big_unmarked": lambda text: text.encode("utf-16-be"),
    "utf32": lambda text: text.encode("utf-32"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed_ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "blank_lines": lambda text: f"{text}\n \t\n\n".encode(),
    "no_last_end": lambda text: text.rstrip().encode(),
}
WITH_ANSI = FORMS | {"ansi": lambda text: text.encode("cp1252")}
MOMENT = "2026-04-09T00:00:00.000000Z"


@pytest.mark.parametrize("form", WITH_ANSI)
@pytest.mark.parametrize("room_file", ["a.jsonc", "A.JSONC", "a.json"])
def test_settings_and_rooms(tmp_path, form, room_file):
    (tmp_path / ".palace/rooms").mkdir(parents=True)
    files = {
        CONFIG_PATH: '// it\'s in C:\\work\n{"guardrails": {\n"readOnlyGlobs": ["año/**"]}}\n',
        f".palace/rooms/{room_file}": '{\n"name": "café", // {\n"entryPoints": ["a\\\\b.py"],\n}\n',
    }
    for path, text in files.items():
        (tmp_path / path).write_bytes(WITH_ANSI[form](text))
    assert load_config(tmp_path, pytest.fail).guardrails.read_only_globs == ("año/**",)
    assert load_rooms(tmp_path, pytest.fail) == (CuratedRoom("café", entry_points=("a/b.py",)),)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_config, '{\n"exclude": ["vault\\**"]}', "line 2: .*Write paths with /"),
        (parse_config, r'{"exclude": ["src\users"]}', "line 1: .*Write paths with /"),
        (parse_config, r'{"guardrails": {"readOnlyGlobs": ["a\bin"]}}', "readOnlyGlobs.*Write paths with /"),
        (parse_room, r'{"entryPoints": ["src\tax.py"]}', "entryPoints.*Write paths with /"),
        (parse_config, '{"guardrails": {},\n"guardrails": {}}', "line 2: 'guardrails' is set twice"),
        (parse_config, "{\u201cexclude\u201d: []}", "line 1: .*unexpected '\u201c'"),
        (parse_config, '{"autoHeal": False}', "line 1: .*unexpected 'F'"),
    ],
)
def test_settings_that_could_be_misread(parse, text, cause):
    with pytest.raises(PalaceError, match=cause):
        parse(text, "a.jsonc", pytest.fail)


def test_source_and_notes_through_the_program(repo):
    for form, save in WITH_ANSI.items():
        repo.write(f"{form}.PY", save(f"# début\n\ndef zeppelin():\n    return 'début {form}'\n"))
        repo.write(f".palace/notes/{form}.md", save(f"---\nkind: idea\n---\nLe café\n{form}\n"))
    found = repo.json("explore", "zeppelin", "--limit", "20")["results"]
    assert {r["path"]: (r["matches"][0]["startLine"], r["matches"][0]["content"]) for r in found} == {
        f"{form}.PY": (3, f"def zeppelin():\n    return 'début {form}'") for form in WITH_ANSI
    }
    notes = repo.json("recall", "--kind", "idea")["records"]
    assert {note["content"] for note in notes} == {f"Le café\n{form}" for form in WITH_ANSI}


@pytest.fixture
def project(repo):
    with Project(repo.root) as opened:
        yield opened


def export(project, **fields):
    """Of one record that the project doesn't hold."""
    header = json.loads(export_text(project)) | {"lineCount": 1}
    record = msgspec.to_builtins(Record.new("learning", NOTES_PATH, "Счёт")) | fields
    lines = (header, {"space": "project", "record": record})
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)


@pytest.mark.parametrize("form", FORMS)
def test_an_export(project, form):
    import_data(project, FORMS[form](export(project)), "export")
    assert [record.body for record in project.memory.shared.find()] == ["Счёт"]


@pytest.mark.parametrize(
    "time", ["2026-04-09", "2026-04-09 00:00", "2026-04-09t00:00:00z", "2026-04-09T05:30:00+0530"]
)
def test_every_time_in_an_export_is_read_as_a_time(project, time):
    import_data(project, export(project, createdAt=time, validFrom=time, validTo=time).encode(), "export")
    (record,) = project.memory.shared.find()
    assert (record.created_at, record.valid_from, record.valid_to) == (MOMENT,) * 3


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda text: text.encode("cp1251"), "line 2 is not valid UTF-8.* saved as UTF-8"),
        (lambda text: text.replace('To": null', 'To": "01/02/2026"').encode(), "line 2 .*as 2026-04-09"),
        (lambda text: text.replace('Version": 1,', 'Version": "1",').encode(), "header .*schemaVersion"),
        (lambda text: text.replace("{", "{\n").encode(), "each object on one line"),
        (lambda text: f"[{','.join(text.splitlines())}]".encode(), "no list around"),
    ],
)
def test_an_export_that_could_be_misread(project, save, cause):
    with pytest.raises(PalaceError, match=cause):
        import_data(project, save(export(project)), "export")
