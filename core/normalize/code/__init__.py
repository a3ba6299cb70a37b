"""Every kind of code sample becomes `<pre data-language="...">` with only the code as its text."""

from clipdown.normalize.code.languages import language_of
from clipdown.normalize.code.text import code_text, sample_in
from clipdown.normalize.code.toolbars import strip_toolbars
from clipdown.normalize.code.viewers import convert_viewers
from clipdown.normalize.survey import Survey
from clipdown.tree import Element, drop, is_blank, make, outermost, rewrite


def normalize_code(survey: Survey) -> None:
    convert_viewers(survey)
    for pre in outermost(survey.body, "pre"):
        sample, caption, label = sample_in(pre)
        language = language_of(sample)
        rewrite(pre, "pre", code_text(sample))
        if caption:
            pre.addprevious(make("p", caption))
        label = strip_toolbars(pre, language) or label
        pre.set("data-language", label if language is None else language)
        if _is_theme_twin(pre):
            drop(pre)


def _is_theme_twin(pre: Element) -> bool:
    """Some highlighters write each sample twice, for a light theme and for a dark one."""
    previous = pre.getprevious()
    return (
        previous is not None
        and previous.tag == "pre"
        and previous.text == pre.text
        and is_blank(previous.tail)
        and "dark" in f"{previous.values()}{pre.values()}"
    )
