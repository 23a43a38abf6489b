"""Python source files, and Jupyter notebooks, whose cells are read as Python."""

from palace_scanners.language import Language, LayoutRules, ResolverRules, UseRules

PYTHON = Language(
    "python",
    (".py", ".pyi", ".pyw"),
    grammar="tree_sitter_python:language",
    queries=("python/python.scm",),
    family="python",
    uses=UseRules(keyword_arguments=True, quoted_types=True, function_scope=True),
    interpreters=("python",),
    frameworks=("pytest",),
    this=("self", "cls"),
    resolver=ResolverRules(base_call_constructs=False, initializers=("__init__", "__new__")),
    layout=LayoutRules(docstrings=True, unordered_string_prefixes=True),
)
NOTEBOOK = PYTHON._replace(
    name="notebook", suffixes=(".ipynb",), interpreters=(), frameworks=(), format="notebooks:NotebookFormat"
)

LANGUAGES = (PYTHON, NOTEBOOK)
