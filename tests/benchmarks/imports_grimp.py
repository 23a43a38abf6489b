"""Python imports against grimp: the module-to-module edges inside one package.

grimp's answer is every direct import of its graph, type-checking imports included. Both sides are limited to
the modules that grimp finds, which leaves out folders without `__init__.py`. Self-imports are not edges.
"""

import argparse
import sys
from pathlib import Path

import grimp

from palace.index.snapshot import Index
from palace.project import Project

TARGET = 0.99


def module_of(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def our_edges(index: Index) -> set[tuple[str, str]]:
    files = index.catalog.by_id
    return {
        (module_of(files[source].path), module_of(files[target].path)) for source, target in index.edges()
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds the package")
    parser.add_argument("package")
    options = parser.parse_args()
    sys.path.insert(0, str(options.folder.resolve()))
    graph = grimp.build_graph(options.package, cache_dir=None)
    modules = graph.modules
    expected = {(a, b) for a in modules for b in graph.find_modules_directly_imported_by(a) if a != b}
    with Project(options.folder) as project:
        project.index.scan(full=True)
        ours = {(a, b) for a, b in project.index.answer(our_edges) if a != b and {a, b} <= modules}
    for edge in sorted(ours ^ expected):
        print("wrong" if edge in ours else "missed", *edge)
    shared = len(ours & expected)
    precision, recall = shared / max(len(ours), 1), shared / max(len(expected), 1)
    print(f"precision {precision:.2%} ({shared}/{len(ours)}), recall {recall:.2%} ({shared}/{len(expected)})")
    return 0 if min(precision, recall) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
