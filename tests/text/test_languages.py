import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.text.scripts import is_foreign, is_in_other_script, spelling_for_any_language


@pytest.mark.parametrize(
    "text",
    [
        "you are an idiot",
        "fuuuuckkkkkkk",
        "ＩＤＩＯＴ",
        "お前は馬鹿だ",
        "死ね",
        "바보",
        "ты дурак",
        "يا غبي",
        "είσαι βλάκας",
    ],
)
def test_other_languages(text):
    assert is_foreign(text, "danmaku")


@pytest.mark.parametrize(
    "text",
    [
        "前面的是不是脑残",
        "tmd",
        "nmsl",
        "hhhhh",
        "2333",
        "这个BGM叫什么",
        "奇妙の冒险",
        "好耶[doge]",
        "看看sdfklngkljdsfbnva",
        "@someone 快来看",
        "(ノ°ο°)ノ",
        "哔哩哔哩 (゜-゜)つロ 干杯~",
        "",
    ],
)
def test_chinese_with_its_initials_emotes_and_emoticons(text):
    assert not is_foreign(text, "danmaku")


@pytest.mark.parametrize(
    "text",
    ["बहुत अच्छा गाना है", "שיר יפה מאוד", "খুব সুন্দর গান", "ძალიან კარგია", "ТАК ХОРОШО", "노래 진짜 좋다"],
)
def test_words_in_any_script_are_no_junk(pipeline, text):
    (verdict,) = pipeline.judge([Item(text)], Settings())
    assert not verdict.hide


@pytest.mark.parametrize("text", ["ლ(ಠ_ಠლ)", "(๑•̀ㅂ•́)و✧ Σ(ﾟдﾟ) ε=ε=(ノ≧ω≦)", "第一абвг前排打卡签到", "asdfgh"])
def test_emoticons_and_stray_letters_are_no_words(text):
    assert not is_in_other_script(text, is_foreign(text, "danmaku"))


def test_the_reply_prefix_is_not_the_senders_language():
    assert is_foreign("回复 @一个很长很长的名字 :shut up", "comment")


def test_words_stay_apart_and_disguises_are_undone():
    assert spelling_for_any_language("Ты Ду\u200bрак", "live") == "ты дурак"
    assert spelling_for_any_language("İyi günler", "live") == "iyi günler"
    assert spelling_for_any_language("腦 殘", "live") == "脑残"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(exclude_categories=()) | st.sampled_from("abc \ud800\0ﷺ")))
def test_any_text_can_be_handed_to_the_tokenizer(text):
    spelling = spelling_for_any_language(text, "comment")
    assert spelling.encode().decode() == spelling
    assert "\0" not in spelling
