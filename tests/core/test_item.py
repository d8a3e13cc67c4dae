from localguard.core.item import Author, parse_item


def test_an_author_may_be_a_bare_name():
    assert parse_item({"text": "好", "author": "小林"}).author == Author("小林")
