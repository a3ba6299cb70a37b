import pytest

from clipdown.views.ranking import Candidate, scores


def best(query, *texts):
    totals = scores([Candidate(text, "", "") for text in texts], query)
    assert sorted(totals)[-1] > sorted(totals)[-2]
    return texts[totals.index(max(totals))]


@pytest.mark.parametrize(
    ("query", "wanted", "other"),
    [
        ("installing", "The installation takes a minute.", "The instrument is tuned."),
        ("cats", "A cat sleeps.", "The category is new."),
        ("art", "Modern art is here.", "Start the party."),
        ("CAFE", "Un café noir.", "Un thé vert."),
        ("Steuer", "Die Umsatzsteuer steigt.", "Der Umsatz steigt."),
        ("установки", "Установка займёт минуту.", "Удаление займёт минуту."),
        ("退款政策是什么", "我们的退款政策很简单。", "我们的配送时间很短。"),
        ("猫", "我的猫很小。", "我的狗很大。"),
        ("python", "使用Python编程。", "使用Java编程。"),
        ("返品の方法", "返品するには、箱に入れてください。", "配送の時間を選べます。"),
        ("환불 정책", "환불은 정책에 따라 처리됩니다.", "배송은 이틀 걸립니다."),
        ("คืนเงิน", "นโยบายการคืนเงินของเรา", "เวลาจัดส่งของเรา"),
        ("किताब", "यह किताब नई है।", "यह कलम नई है।"),
        ("كتاب", "هذا الكِتاب جديد", "هذا القلم جديد"),
        ("C++", "Written in C++ today.", "Written in C today."),
        ("os.path.join", "Call `os.path.join` here.", "Join the path to the os."),
        ("rate limit", "The rate limit is ten.", "The limit on a rate is."),
        ("snake_case", "Use snake\\_case names.", "Use a snake in any case."),
        ("a(b[", "Call a(b[0]) now.", "Nothing here."),
    ],
)
def test_the_passage_that_a_reader_would_choose(query, wanted, other):
    assert best(query, other, wanted) == wanted


def test_a_rare_word_outweighs_common_ones():
    common = ["How do I use the thing? " * 3] * 8
    assert best("how do I descale the thing", *common, "Descale monthly.") == "Descale monthly."


def test_a_links_address_is_not_its_text():
    assert scores([Candidate("[a](https://example.com/refund)", "", "")], "refund") == [0]


def test_a_heading_speaks_for_the_text_under_it():
    under, beside, below = scores(
        [
            Candidate("Ten days.", "Refunds", ""),
            Candidate("Ten days.", "Post", ""),
            Candidate("Ten days.", "Cards", "Refunds"),
        ],
        "refund",
    )
    assert under > below > beside == 0
