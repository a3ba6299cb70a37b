"""What authors call their boxes: the words of tags, classes, ids and roles."""

import re
import zlib
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import lru_cache
from itertools import chain

import numpy as np

from clipdown.extract.arrays import Bools, Ints
from clipdown.extract.layout import Boxes

NAME_BUCKETS = 1 << 17
_LONGEST_NAME = 300  # characters; utility classes run to thousands and say nothing more


class Role(IntFlag):
    """What a name suggests that a box is for."""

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
_ROLE_OF_WORD = re.compile("|".join(f"({pattern})" for pattern in _VOCABULARY.values()))
_ROLE_OF_GROUP = [0, *map(int, _VOCABULARY)]
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])|h[1-6]\b")
_BUCKET_BITS = NAME_BUCKETS.bit_length() - 1


@dataclass(frozen=True, slots=True)
class Names:
    """Boxes share few names, so each distinct name is read once."""

    name: Ints  # by box: which distinct name it has
    look: Ints  # by box: a hash of its tag and first class, equal for boxes of one kind
    roles: Ints  # by box: Role bits
    word_hash: Ints  # the words of all the distinct names
    word_name: Ints  # and the name that each is from

    def suggest(self, roles: Role) -> Bools:
        return np.not_equal(self.roles & int(roles), 0)


def read_names(boxes: Boxes) -> Names:
    distinct: dict[tuple[object, ...], int] = {}
    name = np.array(
        [
            distinct.setdefault(
                (box.tag, box.get("class"), box.get("id"), box.get("role"), box.get("data-testid")),
                len(distinct),
            )
            for box in boxes.elements
        ]
    )
    codes, looks = [], []
    for key in distinct:
        tokens = " ".join(filter(None, key))[:_LONGEST_NAME].split()  # type: ignore[arg-type]
        codes.append(set(chain.from_iterable(map(_token_codes, tokens))))
        looks.append(_look(*tokens[: 2 if key[1] else 1]))
    lengths = np.fromiter(map(len, codes), int, len(codes))
    words = np.fromiter(chain.from_iterable(codes), np.int64)
    roles = np.bitwise_or.reduceat(words >> _BUCKET_BITS, lengths.cumsum() - lengths)
    return Names(
        name=name,
        look=np.array(looks)[name],
        roles=roles[name],
        word_hash=words & (NAME_BUCKETS - 1),
        word_name=np.repeat(np.arange(len(codes)), lengths),
    )


@lru_cache(maxsize=1 << 14)
def _look(*tokens: str) -> int:
    return zlib.crc32(" ".join(tokens).encode().translate(None, b"0123456789"))


@lru_cache(maxsize=1 << 15)
def _token_codes(token: str) -> tuple[int, ...]:
    """The codes of a class's words, and of the class as a whole: `entry-content` says more."""
    words = _WORD.findall(token)
    return (*map(_word_code, words), _bucket("-".join(words).lower()))


@lru_cache(maxsize=1 << 15)
def _word_code(word: str) -> int:
    """A word's bucket, with its role in the bits above."""
    word = word.lower()
    match = _ROLE_OF_WORD.fullmatch(word)
    return _ROLE_OF_GROUP[match.lastindex or 0 if match else 0] << _BUCKET_BITS | _bucket(word)


def _bucket(word: str) -> int:
    return zlib.crc32(word.encode()) % NAME_BUCKETS
