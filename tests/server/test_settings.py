import pytest


def change(client, **fields):
    return client.patch("/v1/settings", json=fields)


def test_a_surfaces_levels_are_set_one_by_one_and_null_removes_them(client):
    assert client.get("/v1/settings").json["surfaces"] == {"danmaku": {}, "comment": {}, "live": {}}
    change(client, surfaces={"comment": {"abuse": 3, "ad": 1}, "live": {"junk": 0}})
    changed = change(client, surfaces={"comment": {"ad": None, "lewd": 1}}).json
    assert changed["surfaces"] == {"danmaku": {}, "comment": {"abuse": 3, "lewd": 1}, "live": {"junk": 0}}
    assert changed["levels"]["abuse"] == 2
    assert change(client, surfaces={"comment": None}).json["surfaces"]["comment"] == {}


def test_the_lowest_account_level_stays_until_it_is_changed(client):
    assert client.get("/v1/settings").json["min_author_level"] == 0
    change(client, min_author_level=6)
    assert change(client, enabled=False).json["min_author_level"] == 6
    assert change(client, min_author_level=0).json["min_author_level"] == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"surfaces": {"comments": {"abuse": 1}}},
        {"surfaces": {"live": {"insults": 1}}},
        {"surfaces": {"live": {"abuse": 4}}},
        {"surfaces": {"live": {"abuse": True}}},
        {"min_author_level": 7},
        {"min_author_level": -1},
        {"min_author_level": "2"},
    ],
)
def test_a_wrong_value_is_named_and_changes_nothing(client, fields):
    before = client.get("/v1/settings").json
    refusal = change(client, enabled=False, **fields)
    assert refusal.status_code == 400 and next(iter(fields)) in refusal.json["message"]
    assert client.get("/v1/settings").json == before
