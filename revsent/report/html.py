"""HTML and SVG from nested calls. Every string is escaped unless it is already Html."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from revsent.report.escape import visible

Point = tuple[float, float]
LEFT, TOP, RIGHT, BOTTOM = 44, 10, 20, 42  # a plot's margins
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"  # no script or network, come what may


class Html(str):
    """Markup that is safe as it stands."""


Content = str | Iterable["Content"]


def _markup(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Html) else escape(visible(content, keep="\t\n\r"))
    return "".join(map(_markup, content))


def tag(name: str, *children: Content, **attributes: object) -> Html:
    """`tag("p.note", "text", title="x")` gives `<p class="note" title="x">text</p>`."""
    name, *classes = name.split(".")
    pairs = ({"class": " ".join(classes)} if classes else {}) | attributes
    written = "".join(
        f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in pairs.items()
    )
    return Html(f"<{name}{written}>{_markup(children)}</{name}>")


def table(
    headings: Sequence[str], rows: Iterable[Iterable[Content]], kind: str = "figures"
) -> Html:
    def cell(content: Content) -> Content:
        return (
            content
            if isinstance(content, Html) and content.startswith("<td")
            else tag("td", content)
        )

    head = tag("tr", (tag("th", heading) for heading in headings))
    return tag(
        "div.scroll", tag(f"table.{kind}", head, (tag("tr", map(cell, row)) for row in rows))
    )


def section(title: str, note: str, *body: Content) -> Html:
    return tag("section", tag("h2", title), tag("p.note", note) if note else "", body)


def page(title: str, subtitle: str, *body: Content) -> str:
    style = Html(Path(__file__).with_name("page.css").read_text("utf-8"))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"{tag('title', title)}{tag('style', style)}</head>"
        f"{tag('body', tag('h1', title), tag('p.note', subtitle), body)}</html>\n"
    )


class Plot:
    """An SVG chart whose axes both run from 0 to 1."""

    def __init__(self, x_title: str, y_title: str, width: int = 340, height: int = 300) -> None:
        self.width, self.height, self.title = width, height, f"{y_title} against {x_title}"
        middle = self._at((0.5, 0.5))
        self.parts = [
            tag("text", x_title, x=middle[0], y=height - 4, text_anchor="middle"),
            tag(
                "text",
                y_title,
                transform=f"translate(10 {middle[1]}) rotate(-90)",
                text_anchor="middle",
            ),
        ]
        for level in (0, 0.25, 0.5, 0.75, 1):
            self.line([(0, level), (1, level)], "var(--rule)", 1)
            self.parts.append(
                tag(
                    "text",
                    f"{level:.0%}",
                    x=LEFT - 4,
                    y=self._at((0, level))[1] + 4,
                    text_anchor="end",
                )
            )

    def _at(self, point: Point) -> Point:
        x = LEFT + point[0] * (self.width - LEFT - RIGHT)
        return round(x, 1), round(TOP + (1 - point[1]) * (self.height - TOP - BOTTOM), 1)

    def _path(self, points: Iterable[Point]) -> str:
        return " ".join("{},{}".format(*self._at(point)) for point in points)

    def tick(self, x: float, label: str) -> None:
        self.parts.append(
            tag(
                "text",
                label,
                x=self._at((x, 0))[0],
                y=self.height - BOTTOM + 16,
                text_anchor="middle",
            )
        )

    def line(
        self, points: Iterable[Point], colour: str, width: float = 2, dashed: bool = False
    ) -> None:
        dashes = "4 4" if dashed else "none"
        self.parts.append(
            tag(
                "polyline",
                points=self._path(points),
                fill="none",
                stroke=colour,
                stroke_width=width,
                stroke_dasharray=dashes,
            )
        )

    def band(self, low: list[Point], high: list[Point], colour: str) -> None:
        self.parts.append(
            tag("polygon", points=self._path([*low, *reversed(high)]), fill=colour, opacity=0.15)
        )

    def dot(self, point: Point, colour: str, label: str) -> None:
        x, y = self._at(point)
        self.parts.append(tag("circle", tag("title", label), cx=x, cy=y, r=3.5, fill=colour))

    def svg(self) -> Html:
        return tag(
            "svg",
            self.parts,
            viewBox=f"0 0 {self.width} {self.height}",
            role="img",
            aria_label=self.title,
        )
