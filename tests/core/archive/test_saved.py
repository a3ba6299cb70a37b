import pytest

from clipdown.options import Options
from clipdown.pipeline import convert_capture
from clipdown.sources.files import read_path
from tests.support.crawls import article

URL = "https://x.test/a/tides?b=1"
MARK = f"<!DOCTYPE html>\n<!-- saved from url=(0026){URL} -->\n"


def read(tmp_path, html, encoding="utf-8", url=None):
    path = tmp_path / "Tide tables.html"
    path.write_text(html, encoding)
    return convert_capture(read_path(path, url), Options()).document


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("source", "link"),
    [
        ("./Tide tables_files/a (1).png", "Tide%20tables_files/a%20%281%29.png"),
        ("Tide%20tables-Dateien/a.png", "Tide%20tables-Dateien/a.png"),
        ("./Ebb &amp; flood_files/a.png", "Ebb%20%26%20flood_files/a.png"),  # renamed since
        ("site-images/a.png", "https://x.test/a/site-images/a.png"),
    ],
)
def test_links_lead_to_the_site_and_pictures_to_their_copies(tmp_path, source, link, encoding):
    html = MARK + article("Tides", "next", more=f'<p><img src="{source}" alt="Chart">')
    document = read(tmp_path, html, encoding)
    assert document.url == URL
    assert "(https://x.test/a/next)" in document.markdown
    assert f"![Chart]({link})" in document.markdown


def test_firefox_leaves_no_mark_so_the_url_is_given(tmp_path):
    html = article("Tides", more='<p><img src="Tide%20tables_files/a.png" alt="Chart">')
    assert "![Chart](Tide%20tables_files/a.png)" in read(tmp_path, html, url=URL).markdown


def test_singlefile(tmp_path):
    mark = f"<!DOCTYPE html> <html><!--\n Page saved with SingleFile \n url: {URL} \n-->"
    assert read(tmp_path, mark + article("Tides")).url == URL
