"""How many of the existing files that a commit changed does the default answer at its parent name?

    python tests/benchmarks/layers.py CASES.jsonl --clones 'FOLDER/{owner}+{name}' --work FOLDER

A case is one line of JSON with `repo` (owner/name), `commit`, `goal` and `names`.
"""

import argparse
import json
import subprocess
from pathlib import Path

from palace.operations.packs.pack import build_pack
from palace.operations.packs.saved import RENDERERS
from palace.project import Project


def git(folder, *arguments):
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True)


def parent_checkout(case, clones, work):
    folder = work / case["commit"][:12]
    if not folder.exists():
        owner, name = case["repo"].split("/")
        source = Path(clones.format(owner=owner, name=name)).resolve()
        git(work, "clone", "-q", "--shared", "--no-checkout", source, folder.name)
        git(folder, "checkout", "-q", "--detach", f"{case['commit']}^")
    return folder


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("--clones", required=True, help="where each repository's clone is")
    parser.add_argument("--work", type=Path, required=True, help="where to keep the checkouts")
    parser.add_argument("--answers", action="store_true", help="print each answer too")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = []
    for case in map(json.loads, options.cases.read_text(encoding="utf-8").splitlines()):
        folder = parent_checkout(case, options.clones, options.work)
        listing = ("diff", "--name-only", "--no-renames", "--diff-filter=MD", "HEAD", case["commit"])
        changed = set(git(folder, *listing).splitlines())
        with Project(folder) as project:
            project.index.scan()
            pack = build_pack(project, case["goal"], None, None, "markdown", names=case["names"])
        named = {*pack.files_referenced, *pack.budget.next_files}
        named |= {path for lead in pack.leads for path in (lead.path, *lead.also)}
        rows.append((len(changed & named), len(changed), len(named), pack.budget.used_tokens))
        print(f"{rows[-1][0]}/{len(changed)} {pack.match} {case['repo']}: {case['goal']}")
        print(*(f"    missed {path}\n" for path in sorted(changed - named)), sep="", end="", flush=True)
        if options.answers:
            print(RENDERERS["markdown"](pack))
    found, changed, named, tokens = map(sum, zip(*rows, strict=True))
    print(
        f"{found} of {changed} files ({found / changed:.0%}); "
        f"an answer names {named / len(rows):.0f} files in {tokens / len(rows):.0f} tokens"
    )


if __name__ == "__main__":
    main()
