import json
import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from localguard.core.categories import LEARNED
from localguard.core.errors import BadInputError
from training.data import own, research_sets
from training.data.corpus import Sources, guide_examples, load_corpus
from training.data.disguise import Disguiser
from training.data.passes import apply_passes, read_passes
from training.data.patterns import expand
from training.data.rows import Row, read_rows, targets, text_hash


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps({"labels": [], **row}) + "\n" for row in rows))
    return path


def test_anybodys_json_lines_are_read(tmp_path):
    path = tmp_path / "mine.jsonl"
    path.write_bytes(
        '\ufeff{"text": "滚", "labels": ["quarrel"], "note": 1}\r\n\r\n{"text": "好", "labels": []}'.encode()
    )
    assert read_rows(path) == [Row("滚", ("quarrel",)), Row("好")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "a", "labels": ["rude"]}, "rude is not among"),
        ({"labels": []}, "text"),
        ({"text": "a", "labels": "ad"}, "labels"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, row, cause):
    with pytest.raises(BadInputError, match=f"line 2: .*{cause}"):
        read_rows(write_rows(tmp_path / "mine.jsonl", [{"text": "好"}, row]))


def test_a_misspelt_key_does_not_pass_for_harmless(tmp_path):
    (tmp_path / "mine.jsonl").write_text('{"text": "a", "label": "abuse"}')
    with pytest.raises(BadInputError, match='"labels" is missing'):
        read_rows(tmp_path / "mine.jsonl")


def test_half_an_emoji_in_a_danmaku_file_is_dropped(tmp_path, tiny_upstream):
    path = tmp_path / "video.xml"
    path.write_text('<i><d p="1,1,25,0,0,0,a,1">没人标过&#55357;</d></i>', encoding="utf-8")
    corpus = load_corpus(Sources(tiny_upstream, danmaku=[path], stand_ins=True))
    assert "没人标过" in [row.text for row in corpus.unlabelled]


def test_targets_tell_unsure_from_unknown():
    np.testing.assert_array_equal(
        targets([Row("a", ("abuse",), ("lewd",), ("junk",))]), [[1, 0, 0.5, 0, np.nan, 0]]
    )


def test_labels_find_their_lines_by_hash_and_passes_are_averaged():
    rows = [Row("甲", unknown=LEARNED), Row("乙", ("junk",)), Row("丙"), Row("丁")]
    passes = {text_hash("甲"): ["Aq", "AQ"], text_hash("乙"): [""], text_hash("丁"): ["", "X"]}
    (first, second), others = apply_passes(rows, passes)
    assert (first.labels, first.unknown, first.agreement[:3]) == (("abuse", "quarrel"), (), (1, 0.75, 0))
    assert (second.labels, second.unsure) == ((), ("junk",))
    assert others == [Row("丙")]


def test_the_withdrawn_files_are_not_pinned():
    pins = json.loads(Path(own.__file__).with_name("pins.json").read_bytes())
    names = {Path(path).stem for path in pins["chineseharm-bench"]["sha256"]}
    assert names.isdisjoint({"bench", "低俗色情"})


def test_the_committed_labels_and_examples_are_well_formed():
    for path in Path(own.__file__).parent.glob("labels/passes/*.tsv"):
        assert re.fullmatch(r"(?:[0-9a-f]{12}(?:\t[AQLDJSaqldjsX]+)?\n)++", path.read_text(encoding="ascii"))
    assert sum("S" in codes for (codes,) in read_passes("test").values()) >= 200
    written = Counter(bool(row.labels) for row in set(own.written_examples()) if row.normalised)
    assert min(written[True], written[False]) >= 5000


def test_nothing_tested_on_is_trained_on(tmp_path, tiny_upstream):
    videos = [{"text": f"第{n}个视频的弹幕", "video": f"v{n // 2}"} for n in range(60)]
    write_rows(tmp_path / "labelled/train.jsonl", [*videos, {"text": "ＤＥＶ，里的话！", "video": "v0"}])
    write_rows(tmp_path / "labelled/dev.jsonl", [{"text": "dev里的话"}])
    write_rows(
        tmp_path / "unlabelled.jsonl", [{"text": "Dev 裡的話"}, {"text": "没人标过"}, {"text": "我是傻逼！"}]
    )
    corpus = load_corpus(Sources(tiny_upstream, tmp_path))

    assert [row.text for row in corpus.unlabelled] == ["没人标过"]
    assert {row.video for row in corpus.held_out}.isdisjoint(row.video for row in corpus.labelled)
    tested = [*guide_examples(), *research_sets.chinese_harm(tiny_upstream)[1]]
    trained = {row.text for row in corpus.labelled}
    assert trained.isdisjoint(["ＤＥＶ，里的话！", "那里的人都不讲理", *(row.text for row in tested)])
    assert "那里的人很热情" in trained


def test_training_without_real_lines_says_what_is_missing(tiny_upstream):
    with pytest.raises(BadInputError, match="--labelled"):
        load_corpus(Sources(tiny_upstream))


def test_patterns_expand_to_their_choices():
    rng = random.Random(0)
    assert {expand("(甲|乙(丙|))<1-2>", rng) for _ in range(200)} == {
        "甲1",
        "甲2",
        "乙1",
        "乙2",
        "乙丙1",
        "乙丙2",
    }


def test_disguises_come_in_every_kind(tiny_upstream):
    disguiser, rng = Disguiser([Row("妈麻")], tiny_upstream), random.Random(0)
    assert {disguiser.disguise("妈", rng) for _ in range(2000)} >= {
        "麻",
        "码",
        "女马",
        "🐎",
        "ma",
        "m",
        "妈😂",
    }
