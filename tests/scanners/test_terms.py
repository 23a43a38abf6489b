import pytest

from palace_scanners.terms import terms_of


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("parseHTTPHeaders", ["pars", "http", "header", "parsehttphead"]),
        ("the tokens are expiring", ["token", "expir"]),
        ("ERR_75700", ["err", "75700", "err75700"]),
        ("café", ["cafe"]),
        ("订单退款", ["订单", "单退", "退款"]),
    ],
)
def test_terms(text, terms):
    assert terms_of(text) == terms


def test_spellings_of_one_name_share_their_terms():
    assert terms_of("get_user_name") == terms_of("getUserName")
    assert terms_of("заказы") == terms_of("Заказ")
