import os
import shutil

import pytest
from click.testing import CliRunner

from localguard.cli import main
from localguard.core.categories import LEARNED
from localguard.core.item import Item
from localguard.core.resources import MODELS
from localguard.core.rule import Rule
from localguard.core.settings import Settings
from localguard.pipeline import Pipeline
from localguard.rules.ruleset import RuleSet
from localguard.server.app import create_app
from localguard.storage.store import Store
from localguard.storage.tokens import Tokens
from tests.support.daemon import free_port

# A line that each source alone hides.
LINES = {
    "spam": Item("不爱看就别看，没人求你看"),
    "offense": Item("you are a worthless piece of shit"),
    "opinion": Item("柚子茶太难看了", protect=("柚子茶",)),
    "acrostic": Item("狗吠深巷中，娘子倚门东，养花三两朵，的的月当空", kind="comment"),
    "lexicon": Item("前排"),
}
OWN = {"spam": "spam", "offense": "offense", "opinions": "opinion", "acrostic": "acrostic"}
FILES = [
    f"{path.parent.name}/{path.name}"
    for path in sorted(MODELS.glob("*/*"))
    if path.name not in ("README.md", "architecture.json", "teacher.json")
]


@pytest.fixture
def models(tmp_path):
    return shutil.copytree(MODELS, tmp_path / "模型 2", copy_function=os.symlink)


def cut_short(path):
    content = path.read_bytes()
    path.unlink()
    path.write_bytes(content[: min(len(content) // 2, 100_000)])


def sources_at_work(pipeline):
    verdicts = pipeline.judge(list(LINES.values()), Settings())
    return {finding.source for verdict in verdicts if verdict.hide for finding in verdict.findings}


def test_whole_models_all_work(models):
    assert sources_at_work(Pipeline(models)) == set(LINES)


@pytest.mark.parametrize("file", FILES)
def test_a_damaged_file_costs_only_its_own_model(models, file, caplog):
    name = file.split("/")[0]
    cut_short(models / file)
    pipeline = Pipeline(models)
    assert sources_at_work(pipeline) == set(LINES) - {OWN[name]}
    (message,) = caplog.messages
    assert str(models / name) in message


def test_lines_like_this_need_no_model(models):
    cut_short(models / "spam/vocabulary.json")
    items = [Item("猫猫统治银河系！！"), Item("猫猫桶治银河系"), Item("猫猫好可爱")]
    rules = RuleSet([Rule("like", "猫猫统治银河系", id=1)])
    verdicts = Pipeline(models).judge(items, Settings(), rules=rules)
    assert [verdict.hide for verdict in verdicts] == [True, True, False]


def test_the_daemon_goes_on_without_any_model(tmp_path, home):
    app = create_app(Pipeline(tmp_path), Store(home), 80, lambda: None)
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {Tokens(Store(home)).issue('client', 'test')}"
    items = [{"text": item.text, "kind": item.kind, "protect": item.protect} for item in LINES.values()]
    verdicts = client.post("/v1/check", json={"items": items}).json["verdicts"]
    assert [verdict["hide"] for verdict in verdicts] == [False, False, False, False, True]
    assert verdicts[0]["scores"] == {}
    status = client.get("/v1/status").json
    assert status["categories_off"] == [*LEARNED, "acrostic", "negativity"]
    assert {model["state"] for model in status["models"]} == {"failed"}


def test_doctor_names_a_missing_model(models):
    shutil.rmtree(models / "acrostic")
    result = CliRunner().invoke(main, ["--models", str(models), "doctor", "--port", str(free_port())])
    assert result.exit_code == 2
    assert "Switched off until then: acrostic" in result.stdout
    assert "opinions: loads" in result.stdout
    assert "Check --models" in result.output


@pytest.mark.parametrize("name", ["spam", "offense"])
def test_with_a_damaged_model_no_file_passes_for_filtered(models, tmp_path, name):
    cut_short(models / name / "model.onnx")
    (path := tmp_path / "a.txt").write_text(LINES[name].text, encoding="utf-8")
    for command in (["check"], ["filter", "-o", str(tmp_path / "b.txt")]):
        result = CliRunner().invoke(main, ["--models", str(models), *command, str(path)])
        assert (result.exit_code, f"The {name} model is damaged" in result.stderr) == (2, True)
    assert not (tmp_path / "b.txt").exists()


def test_the_fingerprint_follows_the_models(models):
    before = Pipeline(models).models.fingerprint()
    assert Pipeline(models).models.fingerprint() == before
    cut_short(models / "offense/thresholds.json")
    assert Pipeline(models).models.fingerprint() != before
