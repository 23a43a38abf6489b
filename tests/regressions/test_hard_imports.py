"""Imports that only a build tool's manifest explains.

Each case is a small project, a file in it, and the files that each of its imports must lead to.
"""

import json

import pytest

from palace.operations.admin.scan import scan
from palace.project import Project
from palace_scanners.imports import RepositoryFiles
from palace_scanners.scanner import scan_text
from support.snapshot import snapshot

STATEMENTS = {
    "py": "import {}",
    "go": 'package p\nimport "{}"',
    "rs": "use {}::x;",
    "php": "<?php use {};",
    "swift": "import {}",
}


def options(**values):
    return {"compilerOptions": values}


def project(files, importer, module):
    """Return each file's text, with an import of the module at the top of the importer."""
    statement = STATEMENTS.get(importer.rpartition(".")[2], 'import {{ x }} from "{}"').format(module)
    texts = {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}
    return texts | {importer: f"{statement}\n{texts.get(importer, '')}"}


def files_of(case):
    files, _, expected = case
    return dict.fromkeys(filter(None, expected.values()), "") | files


def imported(texts, importer):
    scanned = {path: scan_text(path, text) for path, text in texts.items()}
    tree = RepositoryFiles({path: facts.package for path, (_, facts) in scanned.items()}, texts.get)
    language, facts = scanned[importer]
    target = tree.resolve(language, importer, facts.imports[0])
    return " ".join(target.paths) if target else None


TWO_REFERENCES = {
    "tsconfig.json": {"files": [], "references": [{"path": "./tsconfig.web.json"}, {"path": "./config/api"}]},
    "tsconfig.web.json": {
        "include": ["src/**/*.ts"],
        "exclude": ["src/api"],
        **options(paths={"@/*": ["./src/web/*"]}),
    },
    "config/api/tsconfig.json": {"include": ["../../src/api"], **options(paths={"@/*": ["../../src/api/*"]})},
    **dict.fromkeys(["src/web/db.ts", "src/api/db.ts", "src/web/page.ts"], ""),
}
TWINS = dict.fromkeys(["s.ts", "s.tsx", "s.mts", "s.cts", "s.js", "only.ts", "lib.ts", "run"], "")
WORKSPACE = {"package.json": {"workspaces": ["packages/*"]}}

AS_FOR_TSC = {
    "the first reference includes the importer": (TWO_REFERENCES, "src/web/a.ts", {"@/db": "src/web/db.ts"}),
    "the second reference includes the importer": (
        TWO_REFERENCES,
        "src/api/a.ts",
        {"@/db": "src/api/db.ts", "@/page": None},
    ),
    "a nearer config leaves the importer out": (
        {
            "tsconfig.json": options(paths={"~/*": ["./tools/*"]}),
            "app/tsconfig.json": {"include": ["src"], **options(paths={"~/*": ["./src/*"]})},
            "app/src/db.ts": "",
        },
        "app/build.ts",
        {"~/db": "tools/db.ts"},
    ),
    "endings": (
        TWINS,
        "a.ts",
        {
            "./s.mjs": "s.mts",
            "./s.cjs": "s.cts",
            "./s.jsx": "s.tsx",
            "./s.js": "s.ts",
            "./s": "s.ts",
            "./only.mjs": None,
            "./t.mjs": "t.d.mts",
            "./lib/": "lib/index.ts",
            "./run": "run.ts",
            "./user.model": "user.model.ts",
        },
    ),
    "the parent folder beside a file of its name": ({"lib.ts": ""}, "lib/deep/a.ts", {"..": "lib/index.ts"}),
    "extends names a workspace package": (
        {
            **WORKSPACE,
            "packages/config/package.json": {
                "name": "@shop/config",
                "exports": {"./base": "./bases/main.json"},
            },
            "packages/config/bases/main.json": options(
                paths={"@/*": ["${configDir}/code/*"], "shared": ["../shared.ts"]}
            ),
            "packages/app/tsconfig.json": {"extends": "@shop/config/base"},
        },
        "packages/app/a.ts",
        {"@/db": "packages/app/code/db.ts", "shared": "packages/config/shared.ts"},
    ),
    "extends names a package alone": (
        {
            **WORKSPACE,
            "packages/config/package.json": {"name": "config", "main": "index.js"},
            "packages/config/index.js": "",
            "packages/config/tsconfig.json": options(baseUrl="${configDir}/code"),
            "packages/app/tsconfig.json": {"extends": "config"},
        },
        "packages/app/a.ts",
        {"db": "packages/app/code/db.ts"},
    ),
    "the last of several bases wins, with what it extends": (
        {
            "tsconfig.json": {"extends": ["./one", "./two.json"]},
            "one.json": options(paths={"db": ["./one.ts"]}),
            "two.json": {"extends": "./three.json"},
            "three.json": options(paths={"db": ["./three.ts"]}),
            "one.ts": "",
        },
        "a.ts",
        {"db": "three.ts"},
    ),
    "only the most specific pattern counts": (
        {"tsconfig.json": options(paths={"@/*": ["./src/*"], "@/gen/*": ["./made/*"]}), "src/gen/api.ts": ""},
        "a.ts",
        {"@/gen/api": None, "@/gen/db": "made/db.ts"},
    ),
    "imports and exports point into the output folder": (
        {
            "package.json": {
                "name": "shop",
                "imports": {"#u/*": "./dist/utils/*.js", "#m": {"types": "./typed/m.d.mts"}},
                "exports": {"./db": "./dist/db.js"},
            },
            "tsconfig.json": options(rootDir="code", outDir="dist", declarationDir="typed", declaration=True),
            "code/m.ts": "",
        },
        "code/a.ts",
        {"#u/text": "code/utils/text.ts", "#m": "code/m.mts", "shop/db": "code/db.ts"},
    ),
    "imports names another package": (
        {
            **WORKSPACE,
            "packages/app/package.json": {"imports": {"#db": "db"}},
            "packages/db/package.json": {"name": "db", "main": "main.ts"},
        },
        "packages/app/a.ts",
        {"#db": "packages/db/main.ts"},
    ),
    "conditions": (
        {
            "package.json": {
                "imports": {"#db": {"browser": "./b.ts", "require": "./r.ts", "import": "./i.ts"}}
            },
            "b.ts": "",
            "r.ts": "",
        },
        "a.mts",
        {"#db": "i.ts"},
    ),
    "rootDirs and moduleSuffixes": (
        {"tsconfig.json": options(rootDirs=["src", "made"], moduleSuffixes=[".ios", ""]), "src/tap.ts": ""},
        "src/a.ts",
        {"./routes": "made/routes.ts", "./tap": "src/tap.ios.ts"},
    ),
    "a folder's manifest comes before its index": (
        {"db/package.json": {"main": "main.js"}, "db/index.ts": ""},
        "a.ts",
        {"./db": "db/main.ts"},
    ),
}
"""TypeScript 5.9 resolves each of these in the same way, once the workspace's packages are linked."""

JAVASCRIPT = {
    "JavaScript means the file that it names": (
        TWINS,
        "a.js",
        {"./s.js": "s.js", "./s": "s.js", "./only.js": "only.ts"},
    ),
    "code comes before its declaration": ({"s.d.ts": ""}, "a.ts", {"./s.js": "s.js"}),
    "what a bundler builds": (
        {
            **WORKSPACE,
            "packages/ui/package.json": {
                "name": "ui",
                "exports": {".": "./dist/esm/index.mjs", "./*": "./dist/*.cjs"},
            },
            "packages/db/package.json": {"name": "db", "main": "target/main.js"},
            "packages/db/tsconfig.build.json": {"include": ["code/**/*"], **options(outDir="target")},
            "packages/log/package.json": {"name": "log", "main": "dist/src/log.js"},
        },
        "packages/app/a.ts",
        {
            "ui": "packages/ui/src/index.ts",
            "ui/menu": "packages/ui/src/menu.tsx",
            "db": "packages/db/code/main.ts",
            "log": "packages/log/src/log.ts",
        },
    ),
    "pnpm's members, renames and links": (
        {
            "pnpm-workspace.yaml": "packages:\n  - 'libs/**'\n  - '!**/fixtures/**'\n",
            "app/package.json": {
                "dependencies": {
                    "ms": "^2",
                    "db": "workspace:*",
                    "old": "workspace:db@*",
                    "log": "link:../tools/log",
                }
            },
            **{
                f"{folder}/package.json": {"name": folder[-2:]}
                for folder in ("libs/deep/db", "app/db", "libs/fixtures/ms")
            },
            **dict.fromkeys(["app/db/index.js", "libs/fixtures/ms/index.js"], ""),
            "tools/log/package.json": {"name": "logger"},
        },
        "app/a.ts",
        {
            "ms": None,
            "db": "libs/deep/db/index.js",
            "old": "libs/deep/db/index.js",
            "log": "tools/log/index.js",
        },
    ),
    "aliases that frameworks generate": (
        {"package.json": {}, "tsconfig.json": {"extends": "./.nuxt/tsconfig.json"}},
        "pages/a.ts",
        {
            "~/utils/db": "utils/db.ts",
            "@/Menu.vue": "src/Menu.vue",
            "$lib": "src/lib/index.ts",
            "./tap": "pages/tap.native.tsx",
        },
    ),
}

CARGO = {
    "Cargo.toml": '[workspace.dependencies]\nstore = { package = "shop-db", path = "db" }\n'
    'log = "1"\n'
    '[patch.crates-io]\nfmt = { path = "fmt" }',
    "app/Cargo.toml": '[package]\nname = "app"\n'
    "[dependencies]\nstore.workspace = true\nlog.workspace = true\n"
    'fmt = "1"\n'
    'old = { package = "shop-db", path = "../v1" }\n'
    '[target.x.dev-dependencies]\nshop-ui = { path = "../ui" }',
    **{f"{folder}/Cargo.toml": '[package]\nname = "shop-db"' for folder in ("db", "v1")},
    **{f"{name}/Cargo.toml": f'[package]\nname = "{name}"' for name in ("log", "fmt")},
    "ui/Cargo.toml": '[package]\nname = "shop-ui"\n[lib]\nname = "widgets"\npath = "ui.rs"',
    "log/src/lib.rs": "",
}
TWO_MODULES = {
    "a/go.mod": "module shop",
    "b/go.mod": 'module "shop" // A copy.',
    "a/db/db.go": "",
    "b/db/db.go": "",
    "a/only/only.go": "",
}
REPLACED = {
    "app/go.mod": "module app\nreplace x.org/one => ../fork\nreplace (\n"
    "\tx.org/two v1.0.0 => ./two // Ours.\n\tx.org/far => y.org/far v1.0.0\n)",
    "fork/go.mod": "module y.org/fork",
    "fork/db/db.go": "",
}
COMPILED = {
    "Cargo": (
        CARGO,
        "app/tests/a.rs",
        {
            "store": "db/src/lib.rs",
            "old": "v1/src/lib.rs",
            "widgets": "ui/ui.rs",
            "fmt": "fmt/src/lib.rs",
            "app": "app/src/lib.rs",
            "log": None,
        },
    ),
    "the first of two Go modules with one name": (TWO_MODULES, "a/a.go", {"shop/db": "a/db/db.go"}),
    "the second of two Go modules with one name": (
        TWO_MODULES,
        "b/a.go",
        {"shop/db": "b/db/db.go", "shop/only": None},
    ),
    "replace": (
        REPLACED,
        "app/a.go",
        {"x.org/one/db": "fork/db/db.go", "x.org/two": "app/two/two.go", "x.org/far": None},
    ),
    "go.work": (
        {**REPLACED, **TWO_MODULES, "go.work": "use (\n\t./app\n\t./b\n)\nreplace x.org/one => ./newer"},
        "app/a.go",
        {"shop/db": "b/db/db.go", "x.org/one/db": "newer/db/db.go"},
    ),
    "Composer": (
        {
            "composer.json": {"autoload": {"psr-4": {"Shop\\": ["app/", "lib/core/"]}}},
            **dict.fromkeys(
                ["lib/core/Db/Row.php", "stubs/Row.php"], "<?php namespace Shop\\Db; class Row {}"
            ),
        },
        "web/a.php",
        {"Shop\\Db\\Row": "lib/core/Db/Row.php"},
    ),
    "a Swift target's path": (
        {
            "Package.swift": "let p = Package(targets: ["
            '.target(name: "Db", dependencies: [.target(name: "Log")], '
            'path: "Code/store"), .target(name: "Log")])'
        },
        "Sources/App/a.swift",
        {"Db": "Code/store/deep/Row.swift", "Log": "Sources/Log/Log.swift"},
    ),
}

BESIDE = {"src/acme/http/requests.py": "", "src/acme/http/json.py": ""}
NO_EDGE = {"requests": None, "json": None}
SOURCE_FOLDERS = [
    ("pyproject.toml", '[tool.setuptools]\npackage-dir = { "" = "code" }'),
    ("pyproject.toml", '[tool.setuptools.package-dir]\nshop = "code/shop"'),
    ("pyproject.toml", '[tool.setuptools.packages.find]\nwhere = ["code"]'),
    ("pyproject.toml", '[tool.poetry]\npackages = [{ include = "shop", from = "code" }]'),
    ("pyproject.toml", '[tool.hatch.build.targets.wheel]\npackages = ["code/shop"]'),
    ("pyproject.toml", '[tool.hatch.build.targets.wheel.sources]\n"code/shop" = "shop"'),
    ("pyproject.toml", '[tool.pdm.build]\npackage-dir = "code"'),
    ("pyproject.toml", '[tool.uv.build-backend]\nmodule-root = "code"'),
    ("pyproject.toml", '[tool.maturin]\npython-source = "code"'),
    ("pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["code"]'),
    ("pytest.ini", "[pytest]\npythonpath = . code"),
    ("setup.cfg", "[options]\npackage_dir =\n    = code"),
    ("setup.py", 'setup(name=NAME, package_dir={"": "code"})'),
]
PYTHON = {
    "a namespace package that is built": (
        {**BESIDE, "pyproject.toml": "[build-system]"},
        "src/acme/http/a.py",
        {**NO_EDGE, "acme.http.requests": "src/acme/http/requests.py"},
    ),
    "a namespace package inside a regular one": (
        {**BESIDE, "src/acme/__init__.py": ""},
        "src/acme/http/a.py",
        NO_EDGE,
    ),
    "a namespace package with relative imports": (
        {**BESIDE, "src/acme/http/a.py": "from . import json"},
        "src/acme/http/a.py",
        NO_EDGE,
    ),
    "a neighbour with a dependency's name": (
        {"requirements.txt": "requests>=2\nPyYAML", "jobs/requests.py": "", "jobs/yaml.py": ""},
        "jobs/a.py",
        {"requests": None, "yaml": None, "helpers": "jobs/helpers.py"},
    ),
    "a script inside a package": (
        {"shop/__init__.py": "", "shop/tools/a.py": 'if __name__ == "__main__": pass'},
        "shop/tools/a.py",
        {"helpers": "shop/tools/helpers.py"},
    ),
    "a test inside a package": (
        {"shop/__init__.py": ""},
        "shop/checks/test_a.py",
        {"helpers": "shop/checks/helpers.py"},
    ),
    "a package in a folder of another name": (
        {"pyproject.toml": '[tool.setuptools.package-dir]\n"acme.shop" = "code"'},
        "a.py",
        {"acme.shop": "code/__init__.py", "acme.shop.db": "code/db.py"},
    ),
    "two projects with one package name": (
        {"a/setup.py": "", "b/setup.py": "", "a/src/shop.py": ""},
        "b/tests/test_a.py",
        {"shop": "b/src/shop.py"},
    ),
    **{
        text: ({name: text}, "tests/test_a.py", {"shop.db": "code/shop/db.py"})
        for name, text in SOURCE_FOLDERS
    },
}

CASES = AS_FOR_TSC | JAVASCRIPT | COMPILED | PYTHON


@pytest.mark.parametrize("name", CASES)
def test_an_import_leads_where_the_build_tool_takes_it(name):
    _, importer, expected = CASES[name]
    files = files_of(CASES[name])
    assert {module: imported(project(files, importer, module), importer) for module in expected} == expected


def spoiled(value):
    """Yield copies of a JSON value in which one part has the wrong type."""
    yield from (None, 1, "", [[]], {"": {}})
    if isinstance(value, dict):
        yield from ({**value, key: part} for key in value for part in spoiled(value[key]))


@pytest.mark.parametrize("name", CASES)
def test_a_broken_manifest_leads_to_a_file_or_nowhere(name):
    manifests, importer, expected = CASES[name]
    files = files_of(CASES[name])
    for path, content in manifests.items():
        is_text = isinstance(content, str)
        for broken in [content[:n] for n in range(0, len(content), 23)] if is_text else spoiled(content):
            texts = project(files | {path: broken}, importer, next(iter(expected)))
            assert imported(texts, importer) in (None, *texts)


def edges(opened):
    rows = "SELECT s.path, t.path FROM imports JOIN files s ON s.id = source JOIN files t ON t.id = target"
    return opened.index.read(lambda index: set(index.connection.execute(rows)))


def test_a_scan_after_a_manifest_changed_equals_a_new_one(repo):
    changes = [
        ("extends names a workspace package", "packages/config/bases/main.json"),
        ("the second reference includes the importer", "config/api/tsconfig.json"),
        ("Cargo", "Cargo.toml"),
        ("go.work", "go.work"),
        ("a package in a folder of another name", "pyproject.toml"),
    ]
    manifests = {}
    for number, (name, manifest) in enumerate(changes):
        _, importer, expected = CASES[name]
        module, target = next(iter(expected.items()))
        texts = project(files_of(CASES[name]), importer, module)
        for path, text in texts.items():
            repo.write(f"p{number}/{path}", text or "\n")
        manifests[f"p{number}/{manifest}"] = (f"p{number}/{importer}", f"p{number}/{target}")
    with Project(repo.root) as opened:
        scan(opened)
        for path, edge in manifests.items():
            assert edge in edges(opened)
            repo.write(path, "\n")
            scan(opened)
            assert edge not in edges(opened)
        incremental = snapshot(opened)
        scan(opened, full=True)
        assert snapshot(opened) == incremental
