from hypothesis import given
from hypothesis import strategies as st

from localguard.text.normalisation import normalise
from localguard.text.wording import is_respelling, wording_key

lines = st.text("好号不步是事啊阿了吧把妈马[]?!, 023ah😅\n", max_size=12).map(normalise)


def test_numbers_are_part_of_a_line_unless_asked_otherwise():
    line, original = "2023年前来考古", "2017年前来考古"
    assert wording_key(line) != wording_key(original)
    assert not is_respelling(line, original)
    assert wording_key(line, any_numbers=True) == wording_key(original, any_numbers=True)
    assert is_respelling(line, original, any_numbers=True)


def test_stretched_laughter_and_cheers_are_one_line():
    for line, original in (("哈哈哈哈哈", "哈哈"), ("23333", "233"), ("666666", "666")):
        assert wording_key(line) == wording_key(original)
        assert is_respelling(line, original)
    assert not is_respelling("100", "10")


@given(lines, lines)
def test_respellings_share_a_key(line, original):
    for text in (line, original + "啊", original + original):
        if is_respelling(text, original, any_numbers=True):
            assert wording_key(text, any_numbers=True) == wording_key(original, any_numbers=True)
