"""Whether the uses of random symbols account for every line that `git grep -w` finds.

Each line must be the definition, a listed use, or one of the lines counted in `others` or `inText`. Lines in
files that an answer declares as not searched, such as private keys, are counted apart. Any other line fails.
"""

import argparse
import random
import sys
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from palace.index.snapshot import Index
from palace.project import Project
from palace.retrieval.definitions import definitions_in
from palace.retrieval.uses.finder import NEVER_READ
from palace_scanners.languages import language_of
from support.accounting import account, grep_lines

COLUMNS = ("definition", "resolved", "possible", "other", "text", "unsearched", "lost")


def count_lines(index: Index, symbols: int, seed: int, language: str | None = None) -> Counter[str]:
    languages = ((file, language_of(path)) for path, file in sorted(index.catalog.by_path.items()))
    code = [file for file, its in languages if (its.name == language if language else its.grammar)]
    counts: Counter[str] = Counter()
    for definition in random.Random(seed).sample(list(definitions_in(index, code)), symbols):
        said = account(index, definition)
        for path, line in sorted(grep_lines(index.workspace.root, definition.symbol.name)):
            is_declared = index.summary.skipped.get(path) in NEVER_READ
            verdict = said.get((path, line), "unsearched" if is_declared else "lost")
            counts[verdict] += 1
            if verdict == "lost":
                print(f"lost: {path}:{line} for {definition.symbol.qualified} in {definition.file.path}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=lambda folder: Path(folder).resolve())
    parser.add_argument("--symbols", type=int, default=50, help="how many in each repository")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--language", help="take the symbols from this language's files")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    print(f"{'':<16}", *(f"{column:>10}" for column in COLUMNS))
    for root in arguments.repositories:
        with Project(root) as project:
            counts = project.index.answer(
                partial(
                    count_lines, symbols=arguments.symbols, seed=arguments.seed, language=arguments.language
                )
            )
        print(f"{root.name:<16}", *(f"{counts[column]:>10}" for column in COLUMNS), flush=True)
        total += counts
    print(f"{'all':<16}", *(f"{total[column]:>10}" for column in COLUMNS))
    if total["lost"]:
        sys.exit(f"{total['lost']} of {total.total()} lines are not accounted for.")


if __name__ == "__main__":
    main()
