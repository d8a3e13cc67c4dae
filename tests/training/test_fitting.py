import numpy as np
import pytest
import torch

from localguard.core.categories import LEARNED
from localguard.detectors.spam.thresholds import levels_of
from localguard.inference.activations import probability
from training.common.loop import fit
from training.common.metrics import average_precision, rate
from training.common.thresholds import SPENT, fit_levels, fit_thresholds
from training.data.rows import Row
from training.evaluation.blocklist import Blocklist
from training.evaluation.product import natural_rates


def train_line(checkpoint, stop_after=None):
    torch.manual_seed(0)
    model, seen = torch.nn.Sequential(torch.nn.Dropout(0.5), torch.nn.Linear(4, 1)), []

    def loss_of(batch, _progress):
        if len(seen) == stop_after:
            raise KeyboardInterrupt
        seen.append(batch)
        return (model(torch.full((4,), float(batch), device=model[1].weight.device)) - 1).square().sum()

    optimiser = torch.optim.Adam(model.parameters(), lr=0.1)
    fit(
        model,
        optimiser,
        lambda rng: rng.sample(range(5), 5),
        loss_of,
        epochs=2,
        checkpoint=checkpoint,
        seconds_between_saves=-1,
    )
    return model[1].weight.tolist(), seen


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path):
    weights, batches = train_line(tmp_path / "whole.pt")
    with pytest.raises(KeyboardInterrupt):
        train_line(tmp_path / "broken.pt", stop_after=7)
    assert train_line(tmp_path / "broken.pt") == (weights, batches[7:])
    assert train_line(tmp_path / "broken.pt") == (weights, [])


def test_thresholds_spend_the_budgets_and_no_more():
    rng = np.random.default_rng(0)
    true_log_odds = rng.normal(-6, 2.5, (20_000, len(LEARNED)))
    drawn = rng.random(true_log_odds.shape) < probability(true_log_odds)
    rows = [Row("好", tuple(np.array(LEARNED)[labels].tolist())) for labels in drawn]
    logits = (true_log_odds * 1.5 + 1).astype(np.float32)

    thresholds = fit_thresholds(rows, logits)
    assert thresholds.calibration["junk"] == pytest.approx((1 / 1.5, -1 / 1.5), abs=0.15)
    harmless = logits[~drawn.any(1)]
    levels = levels_of(thresholds.calibrate(harmless), ["danmaku"] * len(harmless), thresholds.log_odds)
    for level, budget in ((1, 0.003), (2, 0.01), (3, 0.03)):
        spent = SPENT["danmaku"][level - 1] * budget
        assert 0.9 * spent <= (levels <= level).any(1).mean() <= spent
        assert (levels[:, LEARNED.index("junk")] <= level).mean() <= budget / 2


def test_each_kind_has_thresholds_of_its_own():
    rng = np.random.default_rng(0)
    rows = [Row("好", kind=kind) for kind in ("danmaku", "live") for _ in range(3000)]
    log_odds = rng.normal(-4, 1.5, (len(rows), len(LEARNED)))
    log_odds[3000:] += 2
    thresholds = fit_levels(rows, np.stack([log_odds] * 3))
    assert thresholds["live"]["abuse"][1] > thresholds["danmaku"]["abuse"][1] + 1.5
    assert (levels_of(log_odds[3000:], ["live"] * 3000, thresholds) <= 2).any(1).mean() <= 0.01


def test_rates_count_random_lines_of_one_kind_and_keep_unsure_ones_apart():
    rows = [
        Row("a", ("junk",)),
        Row("b", ("ad",)),
        Row("c"),
        Row("d", unsure=("junk",)),
        Row("e", sample="keyword"),
        Row("f", kind="comment"),
    ]
    rates = natural_rates(rows, np.array([True, False, False, True, True, True]))
    assert [(one.value, one.lines) for one in rates] == [(0.5, 2), (0, 1), (1, 1)]
    assert rate([True, False], [1, 9]).value == 0.1


def test_average_precision_leaves_out_unsure_lines():
    rows = [Row("a", ("abuse",)), Row("b", unsure=("abuse",)), Row("c"), Row("d", ("abuse",))]
    scores = np.tile([[0.9], [0.8], [0.7], [0.6]], len(LEARNED))
    assert average_precision(rows, scores, "abuse").value == pytest.approx((1 + 2 / 3) / 2, abs=1e-4)


def test_a_blocklist_matches_as_the_player_does(tmp_path):
    rules = ["t=Word", r"r=^\w+$", "r=/甲b/i", "r=(broken"]
    items = "".join(f'<item enabled="true">{rule}</item>' for rule in rules)
    (tmp_path / "list.xml").write_text(
        f'<filters>{items}<item enabled="false">t=乙</item></filters>', encoding="utf-8"
    )
    hides = Blocklist(tmp_path / "list.xml").hides
    assert hides(["一个WORD", "abc", "汉字", "甲B", "乙"]) == [True, True, False, True, False]
