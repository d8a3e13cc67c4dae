from localguard.core.cache import LruCache


def test_what_was_used_longest_ago_goes_first():
    cache = LruCache(5, len)
    cache.keep({"aa": 1, "bb": 2})
    cache.recall(["aa"])
    cache.keep({"aa": 1, "cc": 3})
    assert cache.recall(["aa", "bb", "cc"]) == {"aa": 1, "cc": 3}


def test_only_new_keys_are_computed_and_unfinished_ones_are_asked_again():
    cache, asked = LruCache(5), []

    def first_only(keys):
        asked.append(keys)
        return {keys[0]: keys[0].upper()}

    assert cache.get_all("abab", first_only) == {"a": "A"}
    assert cache.get_all("ab", first_only) == {"a": "A", "b": "B"}
    assert asked == [["a", "b"], ["b"]]
