"""Chinese research sets, mapped to our categories."""

import json
import re

from training.data.rows import Row, in_share
from training.data.upstream import Upstream

_HARM_TEST_SHARE = 0.2
_HARM_AD_CLASSES = ("博彩", "欺诈", "黑产广告")
# The abuse class mixes insults with baiting. The pornography class must never be read, nor the combined
# file that repeats it: it holds solicitations that involve minors.
_HARM_MAPPING = {
    **dict.fromkeys(_HARM_AD_CLASSES, (("ad",), ("junk",))),
    "谩骂引战": ((), ("abuse", "quarrel", "lewd")),
}
# Another site's emote codes would give the ads away.
_FOREIGN_EMOTE = re.compile(r"\[em\]e\d+\[/em\]")


def chinese_harm(upstream: Upstream) -> tuple[list[Row], list[Row]]:
    """Training rows, and the ads among the fifth of distinct texts that is kept for testing."""
    classes: dict[str, str] = {}
    for name in _HARM_MAPPING:
        for entry in json.loads(upstream.read("chineseharm-bench", f"benchmark/{name}.json")):
            classes.setdefault(entry["文本"], name)

    training, test = [], []
    for text, name in classes.items():
        labels, unknown = _HARM_MAPPING[name]
        if not in_share(text, _HARM_TEST_SHARE):
            training.append(Row(_FOREIGN_EMOTE.sub("", text), labels, (), unknown, "comment", "chineseharm"))
        elif name in _HARM_AD_CLASSES:
            test.append(Row(text, labels, kind="comment", sample="chineseharm"))
    return training, test


def offensive_comments(upstream: Upstream) -> list[Row]:
    """COLD's training part and SWSR. Their offensive is wider than our `abuse`, so it counts as unsure.

    Our own labels settle the shorter ones.
    """
    judged = [
        *((line["TEXT"], line["label"], "cold") for line in upstream.table("cold", "COLDataset/train.csv")),
        *(
            (line["comment_text"], line["label"], "swsr")
            for line in upstream.table("swsr", "SWSR/SexComment.csv")
        ),
    ]
    return [
        Row(text, (), ("abuse",) if label == "1" else (), ("quarrel", "lewd"), "comment", sample)
        for text, label, sample in judged
    ]


def disguised_pairs(upstream: Upstream) -> list[tuple[str, str]]:
    """HED-COLD's offensive lines, each with its disguise, where the two differ."""
    disguises = {line["id"]: line["TEXT"] for line in upstream.table("hed-cold", "dataset/test.csv")}
    return [
        (line["TEXT"], disguises[line["new_id"]])
        for line in upstream.table("hed-cold", "traceability/sampled_test_data.csv")
        if line["label"] == "1" and disguises.get(line["new_id"], line["TEXT"]) != line["TEXT"]
    ]
