"""Rewrites a page's tree into the small canonical HTML that the writer knows.

`prepare` runs on the whole page, before selection; `finish` runs on what selection kept.
"""

from clipdown.normalize import footnotes, math
from clipdown.normalize.addresses import Resolver
from clipdown.normalize.callouts import convert_callouts
from clipdown.normalize.code import normalize_code
from clipdown.normalize.css import styled_by_sheets
from clipdown.normalize.embeds import link_embeds
from clipdown.normalize.headings import drop_permalinks, release_swallowed_content
from clipdown.normalize.hidden import drop_hidden
from clipdown.normalize.images import normalize_images
from clipdown.normalize.inert import settle_noscript, strip_inert
from clipdown.normalize.layout import dissolve_layout_tables
from clipdown.normalize.levels import nest_flat_lists
from clipdown.normalize.links import normalize_links, unmask_mail
from clipdown.normalize.lists import normalize_lists
from clipdown.normalize.roles import apply_roles
from clipdown.normalize.shadow import flatten_templates
from clipdown.normalize.spacing import separate_words
from clipdown.normalize.styles import apply_styles
from clipdown.normalize.survey import Survey
from clipdown.normalize.tables import normalize_tables
from clipdown.normalize.tabs import label_tabs
from clipdown.normalize.terms import normalize_terms
from clipdown.normalize.title import place_title
from clipdown.tree import Element

__all__ = ["finish", "place_title", "prepare"]


def prepare(body: Element, base_url: str | None) -> None:
    """What needs the whole page, or must not be cut apart."""
    root = body.getroottree().getroot()
    is_rendered = root.get("data-clipdown-rendered") is not None
    # Sources lie in templates, scripts and drawings, so these come before anything is removed.
    sheets = [] if is_rendered else [s.text or "" for s in root.iter("style") if _applies(s)]
    is_styled = is_rendered or bool(sheets) or next(root.iter("link"), None) is not None
    flatten_templates(body)
    delimiters = math.typesetter_delimiters(root)
    math.convert_typeset_math(body)
    strip_inert(body)

    survey = Survey(body)
    for element, style in styled_by_sheets(sheets, survey):
        if element.get("style") is None:
            survey.having("style").append(element)
        element.set("style", f"{style};{element.get('style', '')}")
    unmask_mail(survey)
    # Formulas, notes and tabs keep their content in hidden elements.
    math.convert_source_math(survey, delimiters)
    notes = footnotes.pair_footnotes(survey, base_url)
    label_tabs(survey)
    drop_hidden(survey, is_rendered=is_rendered, is_styled=is_styled)
    # Code comes before the rules for prose, which must not touch it.
    normalize_code(survey)
    drop_permalinks(survey)
    apply_roles(survey)
    nest_flat_lists(survey)
    convert_callouts(survey)
    apply_styles(survey)
    dissolve_layout_tables(body)
    footnotes.keep_spares(body, notes)


def _applies(sheet: Element) -> bool:
    """Whether a style sheet is for every screen, and for readers with scripts."""
    is_scoped = next(sheet.iterancestors("noscript", "template", "svg"), None) is not None
    return not is_scoped and sheet.get("media", "all") in ("all", "screen", "")


def finish(
    content: Element,
    base_url: str | None,
    *,
    links: bool = True,
    images: bool = True,
) -> None:
    """The rest, on the few nodes that are left."""
    resolver = Resolver(base_url)
    settle_noscript(content)
    footnotes.settle_footnotes(content)
    math.convert_evident_math(content)
    link_embeds(content)
    normalize_images(content, resolver, keep=images)
    release_swallowed_content(content)
    normalize_terms(content)
    separate_words(content)
    normalize_links(content, resolver, keep=links)
    normalize_lists(content)
    normalize_tables(content)
