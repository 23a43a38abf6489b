"""A map as one HTML file that needs nothing else and may fetch nothing."""

import base64
import hashlib
import html
from importlib.resources import files
from string import Template

from msgspec.structs import replace

from palace_outputs.document import to_json
from palace_outputs.documents.code.floor_map import FloorMap
from palace_outputs.phrases import one_line

_SCRIPTS = (
    "elements.js",
    "treemap.js",
    "lettering.js",
    "nesting.js",
    "layout.js",
    "overlays.js",
    "state.js",
    "doors.js",
    "plan.js",
    "paint.js",
    "zoom.js",
    "lists.js",
    "panel.js",
    "find.js",
    "main.js",
)
"""In the order in which they run."""


def to_html(floor_map: FloorMap) -> str:
    style = _asset("map.css")
    script = "\n".join(map(_asset, _SCRIPTS))
    return Template(_asset("page.html")).substitute(
        title=html.escape(one_line(floor_map.project)),
        style=style,
        style_hash=_policy_hash(style),
        script=script,
        script_hash=_policy_hash(script),
        # The page gets passed around, so it doesn't say where it was written. Only `<` can end the element.
        data=to_json(replace(floor_map, file=None)).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return (files("palace_outputs") / "map" / "page" / name).read_text(encoding="utf-8")


def _policy_hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
