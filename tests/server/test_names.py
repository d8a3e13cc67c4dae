import json

import pytest

from localguard.core.settings import ProtectedName
from localguard.storage.store import Store


def add(client, name, *aliases):
    return client.post("/v1/names", json={"name": name, "aliases": aliases})


def change(client, entry, **fields):
    return client.patch(f"/v1/names/{entry['id']}", json=fields)


def listed(client):
    return [(entry["name"], *entry["aliases"]) for entry in client.get("/v1/names").json["names"]]


def test_every_change_reaches_the_settings_and_moves_the_revision(client, home):
    revisions = [client.get("/v1/names").json["revision"]]
    added = add(client, "星野", "小星").json
    changed = change(client, added["saved"], name="星野遥").json
    assert Store(home).settings()[0].names == (ProtectedName(name="星野遥", aliases=("小星",)),)
    removed = client.delete(f"/v1/names/{added['saved']['id']}").json
    assert (removed["removed"], removed["names"]) == (changed["saved"], [])
    revisions += [answer["revision"] for answer in (added, changed, removed)]
    assert revisions == sorted(set(revisions))


def test_the_settings_give_only_the_number_of_names(client, stranger):
    add(client, "Hoshino", "Hoshi")
    for reply in (client.get("/v1/settings"), client.patch("/v1/settings", json={"enabled": True})):
        assert reply.json["name_count"] == 1
        assert "Hoshi" not in reply.text
    assert stranger.get("/v1/names").status_code == 401


def test_spellings_are_trimmed_and_blank_or_repeated_aliases_dropped(client):
    add(client, " Mira \n Vale\u3000", " 小米 ", "", "\u200b", "ＭＩＲＡ vale", "小 米", "米拉\0")
    assert listed(client) == [("Mira Vale", "小米", "米拉")]


def test_a_name_added_again_in_another_form_is_merged(client):
    first = add(client, "云岚", "岚岚").json["saved"]
    again = add(client, "雲嵐", "嵐嵐", "阿岚").json
    assert (again["saved"]["id"], again["previous"]) == (first["id"], [first])
    assert listed(client) == [("云岚", "岚岚", "阿岚")]


def test_renaming_to_another_entrys_name_merges_the_two(client):
    right, typo = add(client, "云岚", "岚岚").json["saved"], add(client, "云蓝", "阿岚").json["saved"]
    assert change(client, typo, name="云岚").json["previous"] == [typo, right]
    assert listed(client) == [("云岚", "阿岚", "岚岚")]


def test_two_pages_that_edit_one_name_keep_both_edits(client):
    entry = add(client, "星野", "小星", "hoshi").json["saved"]
    change(client, entry, add_aliases=["星宝"], remove_aliases=["小星"])
    change(client, entry, name="星野遥", add_aliases=["Hoshi"], remove_aliases=["hoshi"])
    assert listed(client) == [("星野遥", "星宝", "Hoshi")]


def test_a_removed_names_id_is_never_another_names(client):
    entry = add(client, "星野").json["saved"]
    client.delete(f"/v1/names/{entry['id']}")
    add(client, "云岚")
    for reply in (change(client, entry, name="x"), client.delete(f"/v1/names/{10**30}")):
        assert (reply.status_code, reply.json["error"]) == (404, "no_such_name")
    assert listed(client) == [("云岚",)]


@pytest.mark.parametrize(
    ("name", "aliases", "status", "code", "cause"),
    [
        ("", [], 400, "blank_name", "visible"),
        (" \u200b\u3164", ["x"], 400, "blank_name", "visible"),
        ("\ud800", [], 400, "blank_name", "visible"),
        ("😀" * 51, [], 413, "name_too_long", "50"),
        ("星野", ["名" * 51], 413, "name_too_long", "50"),
        ("星野", [f"星{number}" for number in range(20)], 413, "too_many_aliases", "20"),
        (5, [], 400, "bad_input", "name"),
        ("星野", "小星", 400, "bad_input", "aliases"),
    ],
    ids=range(8),
)
def test_a_bad_name_is_refused_with_its_cause(client, name, aliases, status, code, cause):
    entry = add(client, "星野", "小星").json["saved"]
    before = client.get("/v1/names").json
    for reply in (
        client.post("/v1/names", json={"name": name, "aliases": aliases}),
        change(client, entry, name=name, add_aliases=aliases),
    ):
        assert (reply.status_code, reply.json["error"]) == (status, code)
        assert cause in reply.json["message"]
    assert client.get("/v1/names").json == before


def test_the_limits_can_be_reached_and_a_full_list_still_takes_aliases(client):
    names = [{"name": f"角色{number}"} for number in range(199)]
    client.post("/v1/restore", json={**client.get("/v1/backup").json, "names": names})
    assert add(client, "😀" * 50, *(f"别名{number}" for number in range(20))).status_code == 200
    refusal = add(client, "多一个")
    assert (refusal.status_code, refusal.json["error"]) == (413, "too_many_names")
    assert add(client, "角色0", "零号").json["saved"]["aliases"] == ["零号"]


def test_a_backup_carries_names_and_one_without_them_still_opens(client, home):
    add(client, "星野", "小星")
    backup = client.get("/v1/backup").json
    add(client, "云岚")
    client.post("/v1/restore", json=backup)
    assert listed(client) == [("星野", "小星")]

    older = {"localguard_backup": 2, "settings": {}, "rules": []}
    assert client.post("/v1/restore", json=older).status_code == 200
    assert listed(client) == []
    assert json.loads((home / "before-restore.json").read_bytes()) == backup


def test_a_backups_names_are_tidied_and_merged(client):
    names = [{"name": " 云岚", "aliases": ["岚岚"]}, {"name": "雲嵐", "aliases": ["阿岚", ""]}]
    client.post("/v1/restore", json={**client.get("/v1/backup").json, "names": names})
    assert listed(client) == [("云岚", "岚岚", "阿岚")]


@pytest.mark.parametrize(
    ("names", "cause"),
    [(None, "list"), (["云岚"], "name 1"), ([{"name": "a"}, {"name": " "}], "name 2"), ([{}] * 201, "200")],
    ids=range(4),
)
def test_a_backup_with_bad_names_changes_nothing(client, names, cause):
    add(client, "星野")
    before = client.get("/v1/backup").json
    refusal = client.post("/v1/restore", json={**before, "names": names}).json
    assert (refusal["error"], cause in refusal["message"]) == ("damaged_backup", True)
    assert client.get("/v1/backup").json == before
