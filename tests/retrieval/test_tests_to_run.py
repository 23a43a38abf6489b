"""Which tests are listed for a change, and the commands that run them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from palace.operations.changes.change_signal import change_signal
from palace.operations.code.graph import impact
from palace.project import Project
from palace_outputs.render.markdown import to_markdown
from support.repo import Repo

PRICES = "def net(x):\n    return x\n\n\ndef tax(x):\n    return 0\n\n\ndef stock():\n    return 1\n"
JUNIT = (
    "package shop;\n\npublic class {0}Test {{\n  @org.junit.Test public void runs() {{ new {0}(); }}\n}}\n"
)
FILES = {
    "py app/pyproject.toml": "[tool.pytest.ini_options]\n",
    "py app/prices.py": PRICES,
    "py app/till.py": "from prices import tax\n\n\ndef bill():\n    return tax(1)\n",
    "py app/conftest.py": "import pytest\nfrom prices import stock\n\n\n@pytest.fixture\n"
    "def shelf():\n    return stock()\n\n\n@pytest.fixture\ndef aisle(shelf):\n    return shelf\n",
    "py app/-it's $HOME/test_net.py": "from prices import net\n\n\ndef test_net():\n    assert net(1)\n",
    "py app/tests/test_helpers.py": "from till import bill\n\n\ndef test_bill():\n    assert not bill()\n",
    "py app/tests/test_aisle.py": "def test_aisle(aisle):\n    assert aisle\n",
    "py app/web.py": "from flask import Flask\n\napp = Flask(__name__)\n\n\n"
    "@app.get('/loans/<int:n>')\ndef loan(n):\n    return 'ok'\n",
    "py app/tests/test_http.py": "def test_get(client):\n    assert client.get('/loans/4')\n",
    "py app/rates.py": "RATE = 1\n",
    "py app/tests/test_rates.py": "from rates import RATE\n\n\ndef test_rate():\n    assert RATE\n",
    "py app/tests/test_boot.py": "import rates\n\n\ndef test_boot():\n    assert rates\n",
    "jest/package.json": '{"scripts": {"test": "jest"}}',
    "jest/sum.js": "exports.sum = function sum() { return 1 }\n",
    "jest/[id] a.test.js": "const { sum } = require('./sum')\ntest('sum', () => { sum() })\n",
    "vite/package.json": '{"devDependencies": {"vitest": "3"}}',
    "vite/half.ts": "export function half() { return 1 }\n",
    "vite/half.test.ts": "import { test } from 'vitest'\nimport { half } from './half'\n"
    "test('h', () => { half() })\n",
    "vite/half.spec.ts": "import { test } from '@playwright/test'\nimport { half } from './half'\n"
    "test('h', half)\n",
    "go/go.mod": "module shop\n\ngo 1.21\n",
    "go/cart/cart.go": "package cart\n\nfunc Total() int { return 1 }\n",
    "go/cart/util_test.go": "package cart\n\nfunc summed() int { return Total() }\n",
    "go/cart/sum_test.go": 'package cart\n\nimport "testing"\n\nfunc TestSum(t *testing.T) { summed() }\n',
    "rust/Cargo.toml": '[package]\nname = "geo"\nversion = "0.1.0"\nedition = "2021"\n',
    "rust/src/lib.rs": "pub mod grid;\n",
    "rust/src/grid.rs": "pub fn snap() -> i32 { 1 }\npub fn area() -> i32 { 2 }\n\n"
    "#[cfg(test)]\nmod tests {\n"
    "    use super::*;\n\n    #[test]\n    fn snaps() { assert_eq!(snap(), 1); }\n}\n",
    "rust/tests/whole.rs": "use geo::grid::area;\n\n#[test]\nfn covers() { assert_eq!(area(), 2); }\n",
    "maven/pom.xml": "<project/>",
    "maven/core/pom.xml": "<project/>",
    "maven/core/src/main/java/shop/Order.java": "package shop;\n\npublic class Order {}\n",
    "maven/core/src/test/java/shop/OrderTest.java": JUNIT.format("Order"),
    "gradle/settings.gradle": "include 'core'\n",
    "gradle/core/build.gradle": "apply plugin: 'java'\n",
    "gradle/core/src/main/java/shop/Parcel.java": "package shop;\n\npublic class Parcel {}\n",
    "gradle/core/src/test/java/shop/ParcelTest.java": JUNIT.format("Parcel"),
    "ruby/.rspec": "--color\n",
    "ruby/lib/coupon.rb": "class Coupon\nend\n",
    "ruby/spec/coupon_spec.rb": "require 'coupon'\n"
    "RSpec.describe Coupon do\n  it('is') { Coupon.new }\nend\n",
    "php/phpunit.xml": '<phpunit bootstrap="src/Invoice.php"/>',
    "php/src/Invoice.php": "<?php\nclass Invoice {}\n",
    "php/tests/InvoiceTest.php": "<?php\nclass InvoiceTest extends PHPUnit\\Framework\\TestCase {\n"
    "  function testIs() { $this->assertNotNull(new Invoice()); }\n}\n",
    "net/Shop/Refund.cs": "namespace Shop;\npublic class Refund {}\n",
    "net/Shop.Tests/Shop.Tests.csproj": "<Project/>",
    "net/Shop.Tests/RefundTests.cs": "namespace Shop.Tests;\n"
    "public class RefundTests { [Fact] public void Is() { new Refund(); } }\n",
}
COMMANDS = {
    "tax": "(cd 'py app' && python -m pytest tests/test_helpers.py)",
    "jest/sum.js": "(cd jest && npx jest --runTestsByPath './[id] a.test.js')",
    "half": "(cd vite && npx vitest run half.test.ts)",
    "Total": "(cd go && go test ./cart -run '^(TestSum)$')",
    "snap": "(cd rust && cargo test --lib -- grid::)",
    "area": "(cd rust && cargo test --test=whole)",
    "Order": "(cd maven && mvn test -pl core -am -Dsurefire.failIfNoSpecifiedTests=false"
    " -Dtest=shop.OrderTest)",
    "Parcel": "(cd gradle && gradle -p core test --tests shop.ParcelTest)",
    "Coupon": "(cd ruby && rspec spec/coupon_spec.rb)",
    "Invoice": "(cd php && phpunit tests/InvoiceTest.php)",
    "Refund": "dotnet test net/Shop.Tests/Shop.Tests.csproj"
    " --filter 'FullyQualifiedName~Shop.Tests.RefundTests.'",
}


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("runners") / "repo")
    for path, text in FILES.items():
        repo.write(path, text)
    repo.commit()
    return repo


@pytest.fixture(scope="module")
def project(sample):
    with Project(sample.root) as opened:
        yield opened


@pytest.mark.parametrize(
    ("target", "tests"),
    [
        ("tax", ["py app/tests/test_helpers.py"]),
        ("stock", ["py app/tests/test_aisle.py"]),
        ("loan", ["py app/tests/test_http.py"]),
        ("py app/rates.py", ["py app/tests/test_rates.py", "py app/tests/test_boot.py"]),
        ("Total", ["go/cart/sum_test.go"]),
        ("snap", ["rust/src/grid.rs"]),
        ("area", ["rust/tests/whole.rs"]),
    ],
)
def test_tests_are_found_through_callers_fixtures_requests_and_inline_modules(project, target, tests):
    assert impact(project, target).tests == tests


@pytest.mark.parametrize("target", COMMANDS)
def test_each_runner_has_its_command(project, target):
    assert impact(project, target).test_commands == [COMMANDS[target]]


def test_a_command_runs_just_its_test_whatever_the_path_holds(sample, project):
    (command,) = impact(project, "net", "py app/prices.py").test_commands
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    ran = subprocess.run(["sh", "-c", command], cwd=sample.root, env=environment, capture_output=True)
    assert b"1 passed" in ran.stdout


def test_markdown_names_each_test_once(project):
    assert to_markdown(impact(project, "tax")).count("test_helpers.py") == 1
    assert to_markdown(impact(project, "Total")).count("sum_test.go") == 1
    assert "half.spec.ts" in to_markdown(impact(project, "half"))


def test_the_signal_lists_the_tests_of_the_changed_symbols_only(sample, project):
    sample.write("py app/prices.py", PRICES.replace("return 0", "return 0.0"))
    signal = change_signal(project, "HEAD")
    sample.write("py app/prices.py", PRICES)
    assert (signal.tests, signal.test_commands) == (["py app/tests/test_helpers.py"], [COMMANDS["tax"]])
    assert to_markdown(signal).count("test_helpers.py") == 1
