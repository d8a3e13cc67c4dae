"""Scores the opinion parser, and the `negativity` detector beside the simple alternatives."""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from localguard.core.categories import LEVELS
from localguard.core.errors import BadInputError
from localguard.core.item import Item
from localguard.core.settings import Settings
from localguard.detectors.opinion.model import OpinionModel
from localguard.pipeline import Pipeline
from training.common.metrics import rate
from training.common.options import data_command, report_options
from training.common.tables import percent, show, table, with_interval
from training.data.corpus import Sources
from training.opinions import bilibili
from training.opinions.benchmarks import f1_by_set
from training.opinions.card import FIGURES
from training.opinions.cases import Case, target_cases
from training.opinions.research_sets import SEMEVAL
from training.opinions.sentences import Tuple


def _parsing_table(sources: Sources, folder: Path) -> str:
    model, teacher = OpinionModel(folder), FIGURES.validate_json((folder / "teacher.json").read_bytes())
    student = f1_by_set(
        sources, lambda texts: [list(map(Tuple.of, model.opinions(text))) for text in texts], ["opener_en"]
    )

    rows = [
        (name, f"{figure.lines:,}", with_interval(figure))
        + (
            (with_interval(student[name]), f"{student[name].value / figure.value:.0%}")
            if name in student
            else ("", "")
        )
        for name, figure in teacher.items()
    ]
    rows.insert(
        len(SEMEVAL), ("mean of the five", "", f"{mean(teacher[name].value for name in SEMEVAL):.3f}", "", "")
    )
    return table(("Sentiment Graph F1", "sentences", "teacher", "int8 student", "kept"), rows)


def _groups(sources: Sources) -> dict[str, list[Case]]:
    dev = list(target_cases(bilibili.labelled(sources, "dev")))
    named = [
        (line.type, Case(line.text, *each))
        for line in bilibili.names_test(sources)
        for each in line.names.items()
    ]
    if not dev or not named:
        raise BadInputError("Scoring needs bilibili/opinions/dev.jsonl and names.jsonl in the --data folder.")
    spared = [(kind, case) for kind, case in named if not case.is_negative]
    return {
        "dev: negative": [case for case in dev if case.is_negative],
        "dev: others": [case for case in dev if not case.is_negative],
        "names: negative": [case for _, case in named if case.is_negative],
        "names: the other in a contrast": [case for kind, case in spared if kind == "contrast"],
        "names: mentioned or praised": [case for kind, case in spared if kind != "contrast"],
    }


def _hiding_table(sources: Sources, models: Path) -> str:
    pipeline, model, groups = Pipeline(models), OpinionModel(models / "opinions"), _groups(sources)

    def column(cases: Sequence[Case]) -> dict[str, list[bool]]:
        items = [Item(case.text, protect=(case.name,)) for case in cases]
        return {
            f"LocalGuard, level {level}": [
                verdict.hide for verdict in pipeline.judge(items, Settings(levels={"negativity": level}))
            ]
            for level in LEVELS
        } | {
            "blocking the name": [case.name in case.text for case in cases],
            "the line's sentiment": [model.tone(case.text) == "negative" for case in cases],
        }

    columns = [column(cases) for cases in groups.values()]
    return table(
        ("Hidden", *groups), ((name, *(percent(rate(each[name])) for each in columns)) for name in columns[0])
    )


@data_command
@report_options
def main(sources: Sources, work: Path, models: Path, to_docs: bool) -> None:
    """Score the opinion model, protecting each target or name in turn."""
    folder = models / "opinions"
    size = f"It takes {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.1f} MB."
    show("negativity", (_hiding_table(sources, models), _parsing_table(sources, folder), size), to_docs)


if __name__ == "__main__":
    main()
