"""The views as a caller meets them, through `convert`."""

import re

import pytest
import yaml

import clipdown
from clipdown.errors import EmptyError, InvalidRequestError
from clipdown.models import Capture, Document
from clipdown.options import Options
from clipdown.pipeline import convert_capture
from clipdown.views import present
from clipdown.views.front_matter import front_matter
from clipdown.views.size import estimate_tokens

FILLER = "<p>The ferry came in late and nobody was waiting on the quay, number {}.</p>"


def filler(start, count=12):
    return "".join(map(FILLER.format, range(start, start + count)))


GUIDE = f"""<title>Guide</title><div id=content><h1 id=top>Guide</h1>{filler(0, 2)}
<section id=getting-it><h2>Install<a class=headerlink href="#getting-it">¶</a></h2>{filler(100)}
  <h3>Example</h3><pre># not a heading\npip install kettle</pre></section>
<a name=old-name></a><h2>Use <code>kettle.boil()</code></h2>{filler(200)}
  <dl><dt id=kettle.boil>boil(litres)<dd>Heats the water until it whistles.</dl>
  <h3 id=second>Example</h3><p>Boiling two litres takes six minutes.</p>
<h2><span id="Größe">Größe</span></h2>{filler(300)}
<h2>1. What's new?</h2><ol><li><h3 id=step>Descale</h3><p>Use vinegar.</p><li>Rinse.</ol></div>"""


def view(html=GUIDE, **options):
    return clipdown.convert(html, "https://example.com/guide", "page", **options)


def every_part(html=GUIDE, **options):
    """Later parts are asked for with the cursor alone."""
    parts = [view(html, **options)]
    while parts[-1].next_cursor:
        parts.append(view(html, cursor=parts[-1].next_cursor))
    return parts


def joined(parts):
    return "".join(part.markdown for part in parts)


def at_fragment(fragment, html=GUIDE):
    options = Options(scope="page")
    return present(convert_capture(Capture(html), options), options, fragment)


def test_parts_add_up_and_each_has_its_own_counts():
    parts = every_part(max_tokens=100)
    assert len(parts) > 5
    assert joined(parts) == view().markdown
    assert all(part.tokens == estimate_tokens(part.markdown) <= 100 for part in parts)
    assert sum(part.word_count for part in parts) == view().word_count
    assert {part.title for part in parts} == {"Guide"}


def test_a_document_within_the_budget_is_whole():
    assert view(max_tokens=view().tokens) == view()
    assert view(max_tokens=view().tokens - 1).next_cursor


def test_the_budget_may_change_between_parts():
    first = view(max_tokens=60)
    rest = view(cursor=first.next_cursor, max_tokens=10**30)
    assert (first.markdown + rest.markdown, rest.next_cursor) == (view().markdown, None)


def test_a_budget_below_the_smallest_valid_part_says_so():
    html = "<table><tr><th>a<th>b<th>c<tr><td>1<td>2<td>3<tr><td>4<td>5<td>6</table>"
    assert "over max_tokens" in view(html, max_tokens=2).warnings[0]


def test_a_cursor_from_another_document_has_expired():
    with pytest.raises(InvalidRequestError, match=r"expired.*without a cursor"):
        view(GUIDE.replace("vinegar", "lemon"), cursor=view(max_tokens=60).next_cursor)


@pytest.mark.parametrize(
    "damage", [lambda c: "x", lambda c: c[:20], lambda c: c + "!", lambda c: c + ".q_"]
)
def test_a_damaged_cursor_is_a_clear_error(damage):
    with pytest.raises(InvalidRequestError, match="exactly as it came"):
        view(cursor=damage(view(max_tokens=60).next_cursor))


def test_the_outline_nests_titles_with_their_sizes():
    lines = view(outline=True).markdown.splitlines()
    assert [re.sub(r"\d+ tokens", "N", line) for line in lines] == [
        "- Guide (N)",
        "  - Install (N)",
        "    - Example (N, `#example`)",
        "  - Use kettle.boil() (N)",
        "    - Example (N, `#example-1`)",
        "  - Größe (N)",
        "  - 1\\. What's new? (N)",
        "    - Descale (N)",
    ]
    assert f"({view().tokens} tokens" in lines[0]
    assert f"({view(section='Install').tokens} tokens" in lines[1]


def test_the_outline_of_one_section_and_of_none():
    assert view(outline=True, section="Install").markdown.count("\n") == 2
    assert "no headings" in view("<p>Just text.</p>", outline=True).markdown


def test_a_long_outline_comes_in_parts():
    html = "".join(f"<h2>Chapter {n}</h2><h3>Part {n}</h3><p>x" for n in range(60))
    parts = every_part(html, outline=True, max_tokens=80)
    assert len(parts) > 5
    assert joined(parts) == view(html, outline=True).markdown


@pytest.mark.parametrize(
    ("name", "first_line"),
    [
        ("Install", "## Install"),
        ("  install ", "## Install"),
        ("## Install", "## Install"),
        ("getting-it", "## Install"),
        ("#getting-it", "## Install"),
        ("https://example.com/guide#getting-it", "## Install"),
        ("Use `kettle.boil()`", "## Use `kettle.boil()`"),
        ("use-kettleboil", "## Use `kettle.boil()`"),
        ("boil()", "## Use `kettle.boil()`"),
        ("GRÖSSE", "## Größe"),
        ("1\\. What's new?", "## 1. What's new?"),
        ("1. What’s new", "## 1. What's new?"),
    ],
)
def test_the_ways_to_name_a_section(name, first_line):
    assert view(section=name).markdown.splitlines()[0] == first_line


def test_a_section_has_its_subsections_and_stops_at_the_next():
    markdown = view(section="Install").markdown
    assert "pip install kettle" in markdown
    assert "number 200" not in markdown


@pytest.mark.parametrize("name", ["#example-1", "second", "Use kettle.boil() > Example"])
def test_the_second_of_two_sections_with_one_title(name):
    assert "six minutes" in view(section=name).markdown


def test_a_section_in_a_list_item_ends_with_the_item():
    markdown = view(section="Descale").markdown
    assert "vinegar" in markdown
    assert "Rinse" not in markdown


def test_a_long_section_comes_in_parts():
    assert joined(every_part(section="Install", max_tokens=60)) == view(section="Install").markdown


@pytest.mark.parametrize(("name", "cause"), [("Warranty", "no section"), ("e", "Several")])
def test_an_unknown_section_lists_what_there_is(name, cause):
    with pytest.raises(InvalidRequestError, match=f"{cause}.*outline.*'Example'"):
        view(section=name)


@pytest.mark.parametrize(
    ("fragment", "section"),
    [
        ("getting-it", "Install"),
        ("install", "Install"),
        ("old-name", "use-kettleboil"),
        ("kettle.boil", "use-kettleboil"),
        ("Gr%C3%B6%C3%9Fe", "Größe"),
        ("step", "Descale"),
    ],
)
def test_a_fragment_names_a_section_and_says_so(fragment, section):
    document = at_fragment(fragment)
    assert document.markdown == view(section=section).markdown
    assert "fragment" in document.warnings[0]


@pytest.mark.parametrize("fragment", ["top", "content", "/route", "nowhere", ":~:text=ferry"])
def test_any_other_fragment_leaves_the_page_whole(fragment):
    document = at_fragment(fragment)
    assert (document.markdown, document.warnings) == (view().markdown, ())


def test_a_wrapper_of_several_sections_is_not_the_first_of_them():
    html = "<h1>T</h1><div id=main><h2>One</h2><p>a<h2>Two</h2><p>b</div>"
    assert "Two" in at_fragment("main", html).markdown


def test_a_permalink_after_its_heading_names_it_as_on_github():
    html = """<h1>T</h1><h2>One</h2><p>a<div><h2>Two &amp; more</h2>
        <a id="user-content-second" class="anchor" href="#second"></a></div><p>b"""
    assert at_fragment("second", html).markdown == "## Two & more\n\nb\n"


def test_a_heading_on_two_lines_keeps_its_id():
    html = "<h1>T</h1><p>a<h2 id=two>Ten times<br>faster</h2><p>b"
    assert at_fragment("two", html).markdown == "## Ten times faster\n\nb\n"


def test_the_fragment_of_a_base_url_cuts_nothing():
    assert "Descale" in clipdown.convert(GUIDE, "https://example.com/#getting-it", "page").markdown


def test_a_query_gives_its_passage_under_its_headings():
    assert view(query="how long does boiling two litres take?", max_tokens=40).markdown == (
        "# Guide\n\n## Use `kettle.boil()`\n\n### Example\n\n"
        "Boiling two litres takes six minutes.\n"
    )


def test_a_query_goes_on_to_the_next_best_and_repeats_nothing():
    parts = every_part(query="ferry quay", max_tokens=90)
    assert all(part.tokens <= 90 for part in parts)
    numbers = re.findall(r"number (\d+)", joined(parts))
    assert len(numbers) == len(set(numbers)) == 38


def test_a_query_leaves_room_for_front_matter():
    document = view(query="ferry", max_tokens=50, front_matter=True)
    assert "ferry" in document.markdown
    assert document.tokens <= 50


def test_a_query_within_a_section():
    assert "number 1" not in view(query="ferry", section="Größe").markdown


def test_a_query_that_matches_nothing_says_what_to_do():
    with pytest.raises(EmptyError, match="outline"):
        view(query="zeppelin")


@pytest.mark.parametrize("options", [{"query": "a", "outline": True}, {"query": "a" * 2000}])
def test_a_query_that_cannot_be_answered(options):
    with pytest.raises(InvalidRequestError, match="query"):
        view(**options)


def test_front_matter_opens_only_the_first_part_and_counts_against_its_budget():
    parts = [view(front_matter=True, max_tokens=70)]
    while cursor := parts[-1].next_cursor:
        parts.append(view(front_matter=True, max_tokens=70, cursor=cursor))
    assert all(estimate_tokens(part.markdown) == part.tokens <= 70 for part in parts)
    assert joined(parts) == view(front_matter=True).markdown
    assert joined(parts).startswith(
        '---\ntitle: "Guide"\nurl: "https://example.com/guide"\n---\n\n# '
    )


def test_front_matter_larger_than_the_budget():
    with pytest.raises(InvalidRequestError, match="Raise max_tokens"):
        view(front_matter=True, max_tokens=5)


@pytest.mark.parametrize(
    "title",
    [
        "no",
        "1.10",
        "a: b #c",
        '"q" \\n',
        "x\n---\nevil: 1",
        "!!python/object",
        "😀 é",
        "a\u2028\x85\x7f\ufeffb",
        "<img src=x> [a](b)",
    ],
)
def test_front_matter_keeps_any_title_as_that_very_string(title):
    block = front_matter(Document(markdown="", title=title, language="no"), depth=2)
    assert block.count("\n") == 6
    assert "<" not in block
    assert yaml.safe_load(block.strip().strip("-")) == {
        "title": title,
        "language": "no",
        "depth": 2,
    }
