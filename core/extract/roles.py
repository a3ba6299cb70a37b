"""What the words in a class or an id suggest that a box is for."""

import re
from enum import IntFlag, auto
from functools import lru_cache, reduce
from operator import or_


class Role(IntFlag):
    """Each is a feature of the model, so a change needs retraining."""

    MENU = auto()
    HEADER = auto()
    FOOTER = auto()
    SIDEBAR = auto()
    BREADCRUMB = auto()
    PAGER = auto()
    CONTENTS = auto()
    DIALOG = auto()
    CONSENT = auto()
    SHARE = auto()
    SIGN_UP = auto()
    ADVERT = auto()
    RELATED = auto()
    FEEDBACK = auto()
    WIDGET = auto()
    FLOATING = auto()
    MORE = auto()
    PITCH = auto()
    FINE_PRINT = auto()
    VOTES = auto()
    CONTROLS = auto()
    FILTER = auto()
    UNSEEN = auto()
    COMMENTS = auto()
    AUTHOR = auto()
    META = auto()
    CAPTION = auto()
    MAIN = auto()
    ARTICLE = auto()
    PROSE = auto()
    POST = auto()
    CARD = auto()
    PRODUCT = auto()
    SPECIFICATIONS = auto()
    PRICE = auto()
    REVIEW = auto()
    QUESTIONS = auto()
    HERO = auto()
    CALLOUT = auto()
    NOTES = auto()


# Each pattern must match a whole word of a name.
_VOCABULARY = {
    Role.MENU: r"\w*nav|nav(?:bar|ig|box|link|list|menu|item|head)\w*|\w*navigation|navi|\w*menus?"
    r"|menu(?:bar|item)",
    Role.HEADER: r"(?:site|page|top|main)?header|masthead|topbar|banner|logo|branding|kopf",
    Role.FOOTER: r"\w*footer\w*|foot|contentinfo|colophon|copyright",
    Role.SIDEBAR: r"\w*sidebar\w*|aside|complementary|rail|sidenav",
    Role.BREADCRUMB: r"\w*breadcrumb\w*|crumbs?|rootline",
    Role.PAGER: r"pagination|pager|paging|paginator|prev|previous|next|prevnext",
    Role.CONTENTS: r"toc|tableofcontents|jumplinks?",
    Role.DIALOG: r"\w*dialog|modal|popup",
    Role.CONSENT: r"\w*cookie\w*|\w*consent\w*|gdpr|ccpa|cmplz|onetrust|didomi",
    Role.SHARE: r"share(?:bar|daddy|this|box|buttons?)?|sharing|shariff|social\w*|addthis|addtoany",
    Role.SIGN_UP: r"\w*newsletter\w*|subscribe|signup|signin|login|optin|mailchimp|paywall",
    Role.ADVERT: r"ads?|advert\w*|adsbygoogle|adslot|adunit|sponsored|promo|dfp|werbung"
    r"|anzeige|outbrain|taboola|carbonads",
    Role.RELATED: r"\w*related\w*|recommended|recirc\w*|trending|upsells?|crosssell|yarpp|readnext",
    Role.FEEDBACK: r"feedback|helpful\w*",
    Role.WIDGET: r"widgets?|secondary|marginal",
    Role.FLOATING: r"dropdown|flyout|drawer|offcanvas|popover|overlay|lightbox|toast|tooltip",
    Role.MORE: r"more|readmore|also|recent\w*|latest|popular|similar|suggest\w*|recommend\w*",
    Role.PITCH: r"cta|donate|donation|register|subscri\w+|follow|promo\w+|sponsors?|contact",
    Role.FINE_PRINT: r"legal|disclaimer|disclosure|imprint|privacy|terms",
    Role.VOTES: r"votes?|voting|reactions?|likes?|survey",
    Role.CONTROLS: r"buttons?|btn|actions?|toolbar|tools|controls?|search\w*|form|select|cart"
    r"|print|copy|edit",
    Role.FILTER: r"filters?|facets?|sort\w*|refine\w*",
    Role.UNSEEN: r"hidden|hide|sr|screenreader|reader|skip\w*|visuallyhidden|mobile"
    r"|desktop|noprint|cloned?|duplicate",
    Role.COMMENTS: r"comment(?:s|list|form)?|disqus|respond|kommentare?|discussion|replies",
    Role.AUTHOR: r"author\w*|autor\w*|byline|bio|user(?:name|info)?|profile|avatar|poster|creator"
    r"|names|sender|speaker",
    Role.META: r"\w*meta|metadata|date|time|timestamp|published|tags|categories|signature|stats",
    Role.CAPTION: r"\w*caption|credits?|figure|gallery",
    Role.MAIN: r"main(?:content|bar)?",
    Role.ARTICLE: r"article|artikel|entry|hentry|story|blogpost",
    Role.PROSE: r"\w*content|\w*body|prose|markdown|rich|richtext|rte|wysiwyg|description|cooked",
    Role.POST: r"posts?|postbit|message|msg|answer|reply|thread|topic|forum|turn",
    Role.CARD: r"cards?|teasers?|tiles?|results?|listing|feed|excerpt|carousel|slider|swiper",
    Role.PRODUCT: r"products?|pdp|features?|details?",
    Role.SPECIFICATIONS: r"specs?|techspecs?|specifications?|attributes",
    Role.PRICE: r"prices?|pricing|preis",
    Role.REVIEW: r"reviews?|ratings?|testimonials?",
    Role.QUESTIONS: r"faqs?|accordion|question|tabs?|tabpanel",
    Role.HERO: r"hero|intro|lead|lede|standfirst|dek|subtitle|summary|abstract",
    Role.CALLOUT: r"admonition|callout|note|warning|tip|caution|important|infobox",
    Role.NOTES: r"\w*footnotes?|endnotes?|references|reflist|bibliography|citations?",
}
_WORD = re.compile(r"[a-z]{1,40}")
_ROLE_OF_WORD = re.compile("|".join(f"({pattern})" for pattern in _VOCABULARY.values()))
_ROLE_OF_GROUP = [0, *map(int, _VOCABULARY)]


@lru_cache(maxsize=1 << 14)
def role_of(word: str) -> int:
    """The Role of a lower-case word, or 0."""
    match = _ROLE_OF_WORD.fullmatch(word)
    return _ROLE_OF_GROUP[match.lastindex or 0] if match else 0


@lru_cache(maxsize=1 << 12)
def roles_in(classes: str) -> int:
    """The Roles of all the words of one class attribute."""
    return reduce(or_, map(role_of, _WORD.findall(classes.lower())), 0)
