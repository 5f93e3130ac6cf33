"""A run as a web page."""

import html
import pathlib

from ._arguments import Path


class Replay:
    """A page that plays a run, and needs nothing else. A notebook shows it inline."""

    def __init__(self, page: str) -> None:
        self.html = page

    def save(self, path: Path) -> None:
        pathlib.Path(path).write_text(self.html, encoding="utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's scripts and styles apart from the notebook's.
        return (
            '<iframe title="A replay of the flock" sandbox="allow-scripts" style="width:100%;height:540px;border:0" '
            f'srcdoc="{html.escape(self.html)}"></iframe>'
        )
