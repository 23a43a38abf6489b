"""Recognising a generated file by its name, or by the notice that its generator left at the top."""

import re

HEAD_LENGTH = 4000
"""How much of a file is read for a notice, which may follow a licence."""

# The patterns stay strings until they are used, because most commands need none of them.
_GENERATED_NAME = r"[.-]lock(?:\.json|\.yaml)?$|^go\.sum$|\.min\.\w+$|\.map$"
_TEMPLATE_SUFFIXES = (
    *(".tmpl", ".gotmpl", ".tpl", ".template", ".j2", ".jinja", ".jinja2"),
    *(".mustache", ".hbs", ".ejs", ".erb", ".ftl", ".tt", ".in"),
)
# A comment or a docstring, which may run past the end of the text, or a line that may come before one.
_HEADER_PART = r"""(?sx)\s*(?:
    (?: <\?php | <\?xml[^>]*> | <!(?i:doctype)[^>]*> | ["']use\ \w+["'];? | package\ [\w.]+;?
      | \#(?:define|include|pragma|ifndef)\b[^\n]* )
    | (?P<comment> /\*.*?(?:\*/|\Z) | <!--.*?(?:-->|\Z) | \"\"\".*?(?:\"\"\"|\Z) | '''.*?(?:'''|\Z)
      | (?://|\#|--|;|%|\.\.\ )[^\n]* )
)"""
_TAG = r"(?im)^\W*(?:@generated\b|<auto-?generated\b)"
_REQUEST = r"(?i)\b(?:do\W+not|don't)\W+(?:\w+\W+)?(?:edit|modify|change)\b"
# The sentence must be about this file. A generator's comments speak of the files that it writes.
_STATEMENT = r"""(?imx)(?: ^ | [.:!,-]\ ) [^\w\n"'`]* (?:\"\"\"|''')?
    (?: (?:this|the\ following)\ (?:\w+\ ){0,2}?(?:is|was|has\ been)\ (?:an?\ )? | (?:code|file)\ (?:is\ )? )?
    (?:auto|automatically|machine)?[ -]? generated
    (?: \ (?:by|from|with|using|via|code|file|automatically|do)\b | \ *(?:[^\w\s]|\r?$) )"""


def has_generated_name(path: str) -> bool:
    """Say whether a file is named like a lock file, a minified file or a source map."""
    return bool(re.search(_GENERATED_NAME, path.rpartition("/")[2]))


def has_generated_notice(path: str, text: str) -> bool:
    """Say whether the comments before a file's first code call it generated, and not to be edited.

    The same words in a string or a template belong to the generator, which is written by hand.
    """
    head = text[:HEAD_LENGTH].removeprefix("\ufeff")
    if "generated" not in head.lower() or path.endswith(_TEMPLATE_SUFFIXES):
        return False
    next_part, position, comments = re.compile(_HEADER_PART).match, 0, ""
    while part := next_part(head, position):
        position = part.end()
        comments += f"{part['comment'] or ''}\n"
    return bool(
        re.search(_TAG, comments) or (re.search(_REQUEST, comments) and re.search(_STATEMENT, comments))
    )
