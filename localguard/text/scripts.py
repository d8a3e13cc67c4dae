"""Tells the lines that the small Chinese model can read from those in other languages."""

import re
import unicodedata
from collections import Counter

from localguard.text.normalisation import MAX_JUDGED_CHARACTERS, normalise, own_words

_HAN = re.compile("[\u3400-\u9fff]")
_OTHER_LETTER = re.compile(r"[^\W\d_\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
# From Greek to Mongolian, in Unicode's order.
_ALPHABETIC = re.compile("[\u0370-\u18af]")
_WORD = re.compile(r"[^\W\d_\u3040-\u9fff]{3,}")
_ANY_FOREIGN = re.compile(f"{_KANA.pattern}|{_HANGUL.pattern}|{_WORD.pattern}")
_VOWEL_OR_OTHER_SCRIPT = re.compile("[aeiou]|[^a-z]")
_CONSONANTS = re.compile("[b-df-hj-np-tv-xz]{5,}")
# Links, mentions, emotes, and the arm of an emoticon, as in (゜-゜)つロ.
_NO_WORDS = re.compile(r"https?://\S+|@\S+|\[[^\[\]\s]{1,20}\]|\) ?[つっノ][ロシノ]?(?![\u3041-\u30fa])")
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u2060-\u2064\ufe0f\ufeff\ud800-\udfff]")


def is_foreign(text: str, kind: str) -> bool:
    """Whether most of its words are not Chinese. Initials of pinyin, such as tmd, count as Chinese."""
    if not _OTHER_LETTER.search(text) or not _ANY_FOREIGN.search(folded := _folded(text, kind)):
        return False
    words = _NO_WORDS.sub(" ", folded)
    han = len(_HAN.findall(words))
    kana, hangul = _KANA.findall(words), _HANGUL.findall(words)
    if len(set(kana)) >= 2 and 3 * len(kana) >= han:
        return True
    # 死ね is a whole sentence; の in a Chinese line is not.
    if (hangul or (kana and han and "の" not in kana)) and len(kana) + len(hangul) >= han:
        return True
    letters = "".join(
        word
        for word in _WORD.findall(words)
        if len(set(word)) > 2 and _VOWEL_OR_OTHER_SCRIPT.search(word) and not _is_mashing(word)
    )
    # In bytes, since other scripts say as much in fewer letters.
    return len(letters.encode()) > max(3, 4 * han)


def is_in_other_script(text: str, foreign: bool) -> bool:
    """Whether it has words in letters that the small model takes for noise."""
    characters = "".join(set(text[:MAX_JUDGED_CHARACTERS].lower()))
    if foreign and len(_KANA.findall(characters) + _HANGUL.findall(characters)) >= 4:
        return True
    # An emoticon borrows a letter or two from each alphabet. Vowel signs cut words up, so `foreign` can miss.
    letters = filter(str.isalpha, _ALPHABETIC.findall(characters))
    alphabets = Counter(unicodedata.name(letter).split()[0] for letter in letters)
    return max(alphabets.values(), default=0) >= 4 and (foreign or not _HAN.search(characters))


def spelling_for_any_language(text: str, kind: str) -> str:
    """`normalise` undoes Chinese disguises, but it would run other scripts' words together."""
    return _folded(text, kind) if is_foreign(text, kind) else normalise(text, kind)


def _is_mashing(word: str) -> bool:
    """Different consonants, so that a stretched word is still a word."""
    return len(word) >= 10 and any(len(set(run)) >= 5 for run in _CONSONANTS.findall(word))


def _folded(text: str, kind: str) -> str:
    start, end = own_words(text, kind)
    folded = unicodedata.normalize("NFKC", _UNSEEN.sub("", text[start:end]))
    # Python lowers the Turkish İ into two characters.
    return folded.replace("İ", "i").lower()[: 2 * (end - start)]
