"""Real documentation keeps all its code and tables, and loses its sidebars."""

from pathlib import Path

import pytest

import clipdown

MANUAL = Path("/usr/share/doc/python3/html")
PAGES = """index genindex genindex-B bugs library/index library/array library/base64
library/pathlib library/xml.sax reference/grammar tutorial/floatingpoint howto/sorting c-api/none"""


@pytest.mark.parametrize("name", PAGES.split())
def test_a_page_is_its_main_box(name):
    html = (MANUAL / f"{name}.html").read_bytes()
    url = f"https://docs.example/3/{name}.html"
    wanted = clipdown.convert(html, url, select="[role=main]").markdown
    found = clipdown.convert(html, url).markdown
    # Only the first heading may differ, since a selection is given no title.
    assert set(wanted.splitlines()[1:]) <= set(found.splitlines())
    assert len(set(found.splitlines()) - set(wanted.splitlines())) <= 1


def test_the_module_index_keeps_every_row():
    html = (MANUAL / "py-modindex.html").read_bytes()
    rows = clipdown.convert(html, select="table.modindextable").markdown
    assert rows in clipdown.convert(html).markdown
