"""Changes that cross layers: a new field's siblings, and the names that join files which import nothing."""

import pytest

from palace.errors import PalaceError
from palace.operations.code.graph import impact
from palace.operations.code.uses import list_uses
from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import RENDERERS
from palace.project import Project
from support.repo import Repo

FILES = {
    "club/member.py": "class Member:\n    home_town: str\n    shoe_size: int\n",
    "club/views.py": 'def show(member):\n    return render("members/card.html", member.home_town)\n',
    "club/migrations/0001_start.py": 'add_column("members", "home_town")\n',
    "club/templates/members/card.html": '{% extends "base.html" %}\n<p id="home-town"></p>\n',
    "club/templates/base.html": "<html></html>\n",
    "db/schema.sql": "CREATE TABLE members (\n  HOME_TOWN text\n);\n",
    "web/client.gen.ts": "export type Person = { homeTown: string };\n",
    "club/texts.properties": "card.greeting=Hello\n",
    "club/mail.py": 'def send():\n    run(os.environ["MAIL_HOST"], text("card.greeting"))\n',
    "deploy.sh": "echo $MAIL_HOST\n",
    "docs/guide.md": "# Guide\n\nWelcome.\n",
    "tests/test_views.py": "def test_show():\n    assert show(home_town='York')\n",
    **{f"i18n/{code}.json": '{\n  "homeTown": "x"\n}\n' for code in ("de", "en", "fr")},
    **{f"club/report_{n}.py": f"def report_{n}(member):\n    return member.home_town\n" for n in range(22)},
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("layers"))
    for path, text in FILES.items():
        repo.write(path, text)
    with Project(repo.root) as opened:
        opened.index.scan()
        yield opened


def ask(project, goal, *names):
    return build_pack(project, goal, None, None, "markdown", names=names)


@pytest.mark.parametrize(
    "question", [("Add a nickname to Member",), ("Add a nickname field for members", "home_town")]
)
def test_every_layer_has_a_lead_in_any_spelling_despite_many_source_files(project, question):
    pack = ask(project, *question)
    named = {*pack.files_referenced, *(lead.path for lead in pack.leads)}
    assert named >= {
        "club/migrations/0001_start.py",
        "club/templates/members/card.html",
        "db/schema.sql",
        "tests/test_views.py",
    }
    text = RENDERERS["markdown"](pack)
    assert "generated, so regenerate it" in next(line for line in text.split("\n") if "client.gen" in line)
    assert "also i18n/{en,fr}.json" in text


def test_a_layer_that_the_goal_names_has_a_lead_without_a_sibling(project):
    assert "docs/guide.md" in {lead.path for lead in ask(project, "Add a nickname to Member, and docs").leads}


@pytest.mark.parametrize("goal", ["Member loses its home town field", "Add missing check to Member"])
def test_a_fix_gets_no_layers(project, goal):
    assert not [lead for lead in ask(project, goal, "home_town").leads if lead.also or "; has " in lead.why]


@pytest.mark.parametrize(
    ("name", "declared_in", "used_in"),
    [
        ("club/templates/members/card.html", "club/templates/members/card.html", "club/views.py"),
        ("base.html", "club/templates/base.html", "club/templates/members/card.html"),
        ("members", "db/schema.sql", "club/migrations/0001_start.py"),
        ("card.greeting", "club/texts.properties", "club/mail.py"),
        ("MAIL_HOST", "club/mail.py", "deploy.sh"),
    ],
)
def test_a_name_that_is_no_symbol_has_uses(project, name, declared_in, used_in):
    found = list_uses(project, name)
    assert found.path == declared_in
    assert used_in in {use.path for use in found.uses}


def test_a_word_that_nothing_declares_is_still_an_error(project):
    with pytest.raises(PalaceError, match="no symbol"):
        list_uses(project, "York")


def test_a_layout_affects_the_handlers_of_the_templates_that_extend_it(project):
    affected = {each.path: each.depth for each in impact(project, "club/templates/base.html").dependents}
    assert affected == {"club/templates/members/card.html": 1, "club/views.py": 2}


def test_a_handler_has_a_lead_to_its_template(project):
    leads = ask(project, "show renders the member", "show").leads
    assert ("club/templates/members/card.html", "template of show") in {(x.path, x.why) for x in leads}
