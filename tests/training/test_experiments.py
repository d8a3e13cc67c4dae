import json
import shutil
from itertools import permutations

import numpy as np
import pytest

from localguard.core.resources import MODELS
from training.data.corpus import Sources
from training.data.upstream import Upstream
from training.experiments.__main__ import main
from training.experiments.catalogue import EXPERIMENTS
from training.experiments.recipe import Recipe
from training.experiments.ruddit.annotations import Rescoring
from training.experiments.ruddit.variants import VARIANTS
from training.experiments.transfer.languages import spellings, splits
from training.experiments.transfer.spaces import bottleneck, merge_heights
from training.experiments.trials import PAGE, RESULTS, Results
from training.offense.sets import Example


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_docs_show_the_committed_results(name, tmp_path):
    report = "\n\n".join(EXPERIMENTS[name](Recipe()).report(Results(RESULTS), tmp_path))
    assert f"<!-- {name} -->\n{report}\n<!-- /{name} -->" in PAGE.read_text(encoding="utf-8")


def test_every_committed_result_has_the_recipes_sizes():
    trials = [trial for experiment in EXPERIMENTS.values() for trial in experiment(Recipe()).trials]
    assert {trial.name for trial in trials if Results(RESULTS).of(trial)} == {
        path.stem for path in RESULTS.iterdir()
    }


@pytest.fixture
def run(invoke, tmp_path, toy_bert, toy_xlmr, monkeypatch):
    monkeypatch.setattr("training.common.metrics._RESAMPLES", 3)
    sizes = {"mbert": toy_bert, "bert": toy_bert, "xlmr": toy_xlmr, "repeats": 30, "sample_lines": 30}
    sizes |= dict.fromkeys(("mbert_layers", "bert_layers", "xlmr_layers", "bilstm_epochs"), 1)
    sizes |= {"embedded_lines": 20, "work": tmp_path, "results": tmp_path / "results"}
    return lambda *arguments, **more: invoke(main, *arguments, **sizes | more)


@pytest.mark.filterwarnings("ignore")
def test_every_table_of_the_papers_fills_at_toy_size(run, tmp_path):
    output = run("zero-shot", "distances", "sizes", "danish", "ruddit", "opinions")
    assert "not run" not in output
    assert "Still to run: nothing" in output
    assert {path.name for path in (tmp_path / "images").iterdir()} == {"languages.png", "training-size.png"}
    baseline = json.loads((tmp_path / "results/tfidf-svm-tr.json").read_text())
    assert baseline["estimates"]["validation"]["value"] == 1
    assert {"sizes", "seed", "hardware"} < baseline.keys()


@pytest.mark.filterwarnings("ignore")
def test_only_what_is_missing_or_of_other_sizes_is_run(run, tmp_path):
    chosen = "danish", "--only", "mbert-da-*"
    first = run(*chosen)
    assert "Running mbert-da-sample" in first
    assert "| English only | not run |" in first
    assert "Running" not in run(*chosen)
    assert "| Danish only | not run |" in run("danish", "--show", danish_epochs=1)

    (tmp_path / "results/mbert-da-sample.json").write_text("{")
    assert "mbert-da-sample.json is damaged" in run(*chosen, status=2)
    assert "No trial matches" in run("danish", "--only", "ruddit-*", status=2)
    assert "committed results" in run("danish", results=RESULTS, status=2)
    assert "committed results" in run("danish", "--publish", status=2)


@pytest.mark.filterwarnings("ignore")
def test_the_public_model_is_scored_on_lines_that_it_cannot_have_read(run, tmp_path, monkeypatch):
    def build(sources, _recipe, _work, out):
        assert sources.stand_ins and not sources.rows("labelled/dev")
        shutil.copytree(MODELS / "spam", out / "spam")

    monkeypatch.setattr("training.spam.build.build", build)
    rows = [{"text": "你个傻逼", "labels": ["abuse"]}, {"text": "这首歌真好听", "labels": []}]
    (tmp_path / "bilibili/labelled").mkdir(parents=True)
    (tmp_path / "bilibili/labelled/dev.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "| level 2 | 100.0% (100.0–100.0) of 1 | 0.00% (0.00–0.00) of 1 |" in run("public", data=tmp_path)


def test_no_text_stands_in_two_parts(tiny_upstream):
    for split in splits(tiny_upstream).values():
        texts = [text for part in split for text in spellings(part)]
        assert all(split)
        assert len(texts) == len(set(texts))


def test_ruddits_variants():
    texts = {"Gay men assess the manual": 0.5, "Hell yes": -0.6, "hello, classic BULLSHIT": 0.2}
    examples = [Example(text, "ruddit", severity=severity) for text, severity in texts.items()]
    made = {name: [each.text for each in make(examples)] for name, make in VARIANTS.items()}
    assert made["identity masked"] == ["[group] [group] assess the manual", *list(texts)[1:]]
    assert made["no swearing"] == ["Gay men assess the manual"]
    assert made["reduced range"] == ["Gay men assess the manual", "hello, classic BULLSHIT"]


def test_the_bottleneck_distance_is_that_of_the_best_of_all_matchings():
    def cost(one, other):
        return abs(one - other) if one and other else (one + other) / 2

    for first, second in np.random.default_rng(0).random((30, 2, 3)) ** 2:
        # A zero stands for the diagonal.
        matchings = permutations([*second, 0, 0, 0])
        best = min(max(map(cost, [*first, 0, 0, 0], matching)) for matching in matchings)
        assert bottleneck(first, second) == pytest.approx(best)


def test_the_distance_sees_shape_and_not_position():
    rng = np.random.default_rng(0)
    cloud, rotation = rng.normal(size=(60, 8)), np.linalg.qr(rng.normal(size=(8, 8))).Q
    clustered = cloud + 20 * rng.choice(2, (60, 1))
    assert bottleneck(merge_heights(cloud), merge_heights(3 * cloud @ rotation + 5)) < 1e-9
    assert bottleneck(merge_heights(cloud), merge_heights(clustered)) > 0.5


def test_the_raw_annotations_give_ruddits_published_scores(tmp_path, data_dir):
    sources = Sources(Upstream(tmp_path, data_dir / "upstream"))
    assert Rescoring("rescoring", splits=1).run(sources, tmp_path).numbers["reproduced"] == 6000
