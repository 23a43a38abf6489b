"""Files whose suffix or bytes are unusual are still read as the code that they are."""

import json

import pytest

from palace.errors import PalaceError
from palace.operations.code.uses import list_uses
from palace.project import Project
from support.repo import Repo

COMMENTS = {
    "gbk": "计算订单的总价格，包括运费和税费。如果购物车是空的，就返回零。",
    "shift_jis": "注文の合計金額を計算します。送料と税金を含みます。",
    "cp1251": "Вычисляет общую стоимость заказа, включая доставку и налоги.",
}
FILES = {
    "gpu/add.cuh": "__device__ inline float twice(float x) { return 2 * x; }\n",
    "gpu/add.cu": '#include "add.cuh"\n__global__ void add_all(float *a) {\n  a[0] = twice(a[0]);\n}\n'
    "void launch(float *a) {\n  add_all<<<1, 256>>>(a);\n}\n",
    "blink/blink.ino": "void flash() {}\nvoid loop() {\n  flash();\n}\n",
    "shop/shop.module": "<?php\nfunction shop_total() { return 1; }\n",
    "shop/shop.install": "<?php\nfunction shop_install() {\n  shop_total();\n}\n",
    "web/keys.ts": 'export function joined(a: string) {\n  return a + "\0";\n}\njoined("a");\n',
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("kinds"))
    for path, text in FILES.items():
        repo.write(path, text)
    for encoding, comment in COMMENTS.items():
        code = f"int in_{encoding}() {{}}\nint f() {{ return in_{encoding}(); }} // {comment}\n"
        repo.write(f"{encoding}.c", code.encode(encoding))
    with Project(repo.root) as opened:
        yield opened


@pytest.mark.parametrize(
    ("name", "path", "line"),
    [
        ("twice", "gpu/add.cu", 3),
        ("add_all", "gpu/add.cu", 6),
        ("flash", "blink/blink.ino", 3),
        ("shop_total", "shop/shop.install", 3),
        ("joined", "web/keys.ts", 4),
    ],
)
def test_the_file_is_parsed(project, name, path, line):
    assert [(use.path, use.line, use.resolved) for use in list_uses(project, name).uses] == [
        (path, line, True)
    ]


@pytest.mark.parametrize("encoding", COMMENTS)
def test_a_comment_in_a_code_page_is_readable(project, encoding):
    (use,) = list_uses(project, f"in_{encoding}").uses
    assert COMMENTS[encoding] in use.text


def test_a_change_of_the_languages_setting_parses_the_affected_files_again(tmp_path):
    repo = Repo.create(tmp_path)
    repo.write("rules.star", "def build():\n    pass\n\nbuild()\n")
    repo.write("other.py", "def other():\n    pass\n")

    def configure(languages):
        repo.write(".palace/palace.jsonc", json.dumps({"languages": languages}))
        return Project(repo.root)

    with configure({}) as project, pytest.raises(PalaceError, match="no symbol"):
        list_uses(project, "build")
    with configure({"*.star": "ruby", "rules.*": "python"}) as project:
        assert project.index.scan() == 1
        assert [(use.line, use.resolved) for use in list_uses(project, "build").uses] == [(4, True)]
        assert project.index.scan() == 0
    with configure({"*.star": "pyton"}) as project, pytest.raises(PalaceError, match=r"'pyton'.*python"):
        list_uses(project, "build")
    with pytest.raises(PalaceError, match="each glob with its language"), configure(["*.star"]) as project:
        list_uses(project, "build")
    with configure({}) as project, pytest.raises(PalaceError, match="no symbol"):
        list_uses(project, "build")
