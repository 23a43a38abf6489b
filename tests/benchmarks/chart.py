"""Draw docs/benchmarks.svg from the quality table in docs/benchmarks.md, so that a figure stands once."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"
_ROW = re.compile(r"(?m)^\| ([^|]+) \| \d+ \| ([\d.]+) / ([\d.]+) \| [^|]+ \| ([\d.]+) / ([\d.]+) \|$")
LEFT, SCALE, BAR = 190, 4.2, 16


def chart() -> str:
    shapes, top = [], 34
    for label, first, five, peer_first, peer_five in _ROW.findall(PAGE.read_text("utf-8")):
        for depth, ours, peer in (("first", first, peer_first), ("top 5", five, peer_five)):
            shapes.append(f'<text x="10" y="{top + BAR + 4}">{label}, {depth}</text>')
            for value, colour in ((ours, "#2f6fde"), (peer, "#a6adb8")):
                width = round(float(value) * SCALE)
                shapes.append(
                    f'<rect x="{LEFT}" y="{top}" width="{width}" height="{BAR - 2}" fill="{colour}"/>'
                )
                shapes.append(f'<text x="{LEFT + width + 6}" y="{top + BAR - 4}">{value}%</text>')
                top += BAR
            top += 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="670" height="{top}" font-family="sans-serif" '
            'font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>',
            '<text x="10" y="20" font-weight="bold">The right file: Palace (blue), best peer (grey)</text>',
            *shapes,
            "</svg>\n",
        ]
    )


if __name__ == "__main__":
    PAGE.with_suffix(".svg").write_text(chart(), encoding="utf-8")
