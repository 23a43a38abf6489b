"""The way in: a file's text becomes facts."""

from palace_scanners.extractor import extract
from palace_scanners.facts import FileFacts
from palace_scanners.languages import Language, language_of
from palace_scanners.sections import markdown_facts, restructuredtext_facts


def scan_text(path: str, text: str) -> tuple[Language, FileFacts]:
    language = language_of(path)
    if language.grammar:
        return language, extract(language, text)
    if language.name == "markdown":
        return language, markdown_facts(text)
    # Many Sphinx projects keep reStructuredText in .txt files.
    if language.name == "restructuredtext" or path.lower().endswith(".txt"):
        return language, restructuredtext_facts(text)
    return language, FileFacts()
