import pytest

from palace.errors import PalaceError
from palace.workspace.config.guardrails import Guardrails
from palace.workspace.config.settings import Config, CuratedRoom, parse_config
from palace.workspace.config.templates import room_file, starter_config
from palace.workspace.files.globs import Globs
from palace.workspace.workspace import Workspace
from support.repo import Repo

CONFIG = ".palace/palace.jsonc"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_commas_and_encodings(repo: Repo, encoding: str) -> None:
    text = '// note\r\n{"project": {"name": "café",}, /* x */ "confidenceDecay": {"decayDays": 3},}'
    repo.write(CONFIG, text.encode(encoding))
    workspace = Workspace.open(repo.root)
    decay = workspace.config.confidence_decay
    assert (workspace.name, decay.decay_days, decay.decay_rate) == ("café", 3, 0.05)


@pytest.mark.parametrize("text", ["", "// later\n", '{"exclude": null, "neighbors": {}, "kind": "x"}'])
def test_nothing_set_means_defaults(text: str) -> None:
    assert parse_config(text, CONFIG, pytest.fail) == Config()


def test_unknown_keys_warn_once_until_mended(repo: Repo) -> None:
    repo.write(CONFIG, '{"guardrails": {"readonlyGlob": ["a"]}}')
    workspace = Workspace.open(repo.root)
    for _ in range(2):
        workspace.reload()
        assert workspace.guardrails.editable("a")
    assert workspace.warnings == [
        f"{CONFIG}: unknown key 'guardrails.readonlyGlob' is ignored. Did you mean 'readOnlyGlobs'?"
    ]
    repo.write(CONFIG, '{"guardrails": {"readOnlyGlobs": ["a"]}}')
    workspace.reload()
    assert (workspace.guardrails.editable("a"), workspace.warnings) == (False, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{\n"autoHeal": true\n"exclude": []}', "line 3"),
        ('{"autoHeal": "no"}', "`autoHeal`"),
        ('{"exclude": "dist"}', "`exclude`"),
        ('{"confidenceDecay": {"decayRate": 2}}', "`confidenceDecay.decayRate`"),
        ('{"exclude": ["' + "{a,b}" * 20 + '"]}', "`exclude`"),
        ("[]", "expected an object"),
        ("[" * 5000, "nesting"),
    ],
    ids=lambda value: value[:20],
)
def test_errors_name_the_file_and_place(text: str, expected: str) -> None:
    with pytest.raises(PalaceError) as error:
        parse_config(text, CONFIG, pytest.fail)
    assert CONFIG in str(error.value)
    assert expected in str(error.value)


def test_a_symlinked_config_is_refused(repo: Repo) -> None:
    (repo.root / ".palace").mkdir()
    (repo.root / CONFIG).symlink_to(repo.write("other.json", "{}"))
    with pytest.raises(PalaceError, match="symlink"):
        _ = Workspace.open(repo.root).config


def test_rooms(repo: Repo) -> None:
    repo.write(".palace/rooms/api.jsonc", '{"purpose": "HTTP", "entryPoints": ["./api/"], "steps": []}')
    workspace = Workspace.open(repo.root)
    assert (workspace.curated_rooms, workspace.warnings) == ((CuratedRoom("api", "HTTP", ("api",)),), [])
    repo.write(".palace/rooms/web.jsonc", '{"name": "api"}')
    workspace.reload()
    with pytest.raises(PalaceError, match=r"api\.jsonc and .*web\.jsonc"):
        _ = workspace.curated_rooms


def test_starter_files_read_back(repo: Repo) -> None:
    room = CuratedRoom('a "b"', "账单\n", ("a.py",), ("a/**", "b/**"))
    repo.write(CONFIG, starter_config('my "shop"'))
    repo.write(".palace/rooms/a.jsonc", room_file(room))
    workspace = Workspace.open(repo.root)
    assert (workspace.name, workspace.curated_rooms, workspace.warnings) == ('my "shop"', (room,), [])


@pytest.mark.parametrize(
    ("pattern", "covered", "spared"),
    [
        ("*.py", "a/b.py", "a/b.pyi"),
        ("src/*.py", "src/a.py", "src/x/a.py"),
        ("vendor", "a/vendor/x.go", "vendored/x.go"),
        ("build/", "a/build/x", "a/build"),
        ("./lib", "lib/a.py", "x/lib/a.py"),
        ("lib\\gen\\**", "lib/gen/a/b.py", "lib/gen"),
        ("a/**/b/*.{ts,tsx}", "a/b/b/c.tsx", "a/b/c.js"),
        ("app/[id]/**", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("v[0-9]?.txt", "v1a.txt", "vaa.txt"),
        ("*a" * 30 + "b", "a" * 99 + "b", "a" * 99),
    ],
)
def test_globs(pattern: str, covered: str, spared: str) -> None:
    globs = Globs(["other", pattern])
    assert (globs.match(covered), globs.match(spared)) == (pattern, None)


def test_negated_and_empty_globs() -> None:
    globs = Globs(["gen/**", "!gen/keep.py"])
    assert (globs.match("gen/a.py"), globs.match("gen/keep.py")) == ("gen/**", None)
    assert not Globs([""])


def test_the_stricter_guardrail_wins() -> None:
    guardrails = Guardrails(("db/prod/**",), ("db/**",))
    assert guardrails.rule_for("db/prod/a.sql") == ("doNotTouch", "db/prod/**")
    assert guardrails.rule_for("db/a.sql") == ("readOnly", "db/**")
    assert guardrails.rule_for("a.py") is None
    assert Guardrails().hidden(".palace/outputs/context-pack.json")
