from datetime import date
from pathlib import Path

import pytest

from clipdown.errors import InvalidRequestError
from clipdown.native_host.port_notes import describe_folder, note_name, notes_folder, render

PAGE = {"title": "A {date} title", "url": "https://example.com/a", "published": "2020-05-06T07:08"}


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("H<sub>2</sub>O<br>x<sup>2</sup>", "<p>H<sub>2</sub>O<br>x<sup>2</sup></p>"),
        ("**Note:**<br>next", "<p><strong>Note:</strong><br>next</p>"),
        (r"`<br>` and \<br>", "<p><code>&lt;br&gt;</code> and &lt;br&gt;</p>"),
        ("```\n<sup>\n```", "<pre><code>&lt;sup&gt;\n</code></pre>"),
        ('[a](/b "<br>")', '<p><a href="/b" title="&lt;br&gt;">a</a></p>'),
        ("a <sub onclick=x>", "<p>a <!-- raw HTML omitted --></p>"),
        ("<script>x</script>", "<!-- raw HTML omitted -->"),
        ("[a](javascript:x)", '<p><a href="">a</a></p>'),
        ("&#xfdd0;&lt;&#xfdd0;script&gt;", "<p>&lt;script&gt;</p>"),
    ],
)
def test_the_preview_has_no_raw_html_but_our_own_three_tags(markdown, html):
    assert render({"markdown": markdown})["html"].strip() == html


def test_front_matter_is_set_apart_and_a_rule_is_not():
    shown = render({"markdown": "---\ntitle: Tides\n---\n\nTwo words\n"})
    assert (shown["front_matter"], shown["word_count"]) == ("title: Tides\n", 2)
    assert render({"markdown": "---\n\nWords\n\n---\n"})["front_matter"] is None


@pytest.mark.parametrize(
    ("template", "document", "name"),
    [
        ("{date} {title}", PAGE, "2021-02-03 A {date} title"),
        ("{published} {site}", PAGE, "2020-05-06 example.com"),
        ("{author} - {title}", PAGE, "A {date} title"),
        ("", {"url": "https://example.com/a", "title": None}, "example.com"),
    ],
)
def test_note_names(template, document, name):
    assert note_name(template, document, date(2021, 2, 3)) == name


def test_an_unknown_placeholder_is_named():
    with pytest.raises(InvalidRequestError, match=r"cannot use \{titel\}.*\{title\}"):
        note_name("{titel}", PAGE, date(2021, 2, 3))


def test_a_folder_may_be_quoted_or_under_the_home_but_not_relative(tmp_path):
    assert notes_folder(f' "{tmp_path}" ') == tmp_path
    assert notes_folder("~/Notes") == Path.home() / "Notes"
    for typed in ("Notes", "~nobody-by-this-name/Notes", "/a\0b"):
        with pytest.raises(InvalidRequestError, match="full path"):
            notes_folder(typed)


def test_folders_are_suggested_as_the_path_is_typed(tmp_path):
    for name in ("Vault", "Videos", ".hidden"):
        (tmp_path / name).mkdir()
    (tmp_path / "Vase.txt").touch()
    assert describe_folder({"folder": str(tmp_path / "va")})["inside"] == [str(tmp_path / "Vault")]
    assert len(describe_folder({"folder": str(tmp_path)})["inside"]) == 2
    assert describe_folder({"folder": str(tmp_path / "no/such")})["inside"] == []
