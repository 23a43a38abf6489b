"""TypeScript calls against the compiler, on every call and `new` of a name or a property.

The compiler's answer is the declarations of the called name's symbol, with aliases followed. It is inside the
project when one of them is a function, method, class, property or module-level variable there. A parameter or
a local variable that isn't a function is an answer too, so resolving such a call counts against us.
call_accuracy.py defines the figures.
"""

import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import msgspec
from call_accuracy import Comparison, Site, arguments, cached

ORACLE = Path(__file__).with_name("typescript_oracle.cjs")
TEST_FILE = re.compile(r"\.(?:test|spec)\.|(?:^|/)(?:tests?|__tests__)/")


def ask_compiler(root: Path, modules: Path, conditions: list[str]) -> list[Site]:
    command = ["node", str(ORACLE), str(modules.resolve()), str(root), *conditions]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return msgspec.json.decode(output, type=list[Site])


def main() -> int:
    parser = arguments(__doc__)
    parser.add_argument("--modules", type=Path, required=True, help="a node_modules folder with typescript")
    parser.add_argument("--condition", action="append", default=[], help="an `exports` condition for sources")
    options = parser.parse_args()
    reached = True
    for root in options.folders:
        ask = partial(ask_compiler, root, options.modules, options.condition)
        comparison = Comparison(root, cached(options.cache, f"typescript-{root.name}", ask))
        if options.differences:
            comparison.list_differences()
        reached &= comparison.report(root.name)
        comparison.report("  tests", lambda path: bool(TEST_FILE.search(path)))
        comparison.report("  other files", lambda path: not TEST_FILE.search(path))
    return 0 if reached else 1


if __name__ == "__main__":
    sys.exit(main())
