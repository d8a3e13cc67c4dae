"""Writes the model card, and the teacher's figures beside it."""

from collections import Counter
from pathlib import Path
from string import Template

from pydantic import TypeAdapter

from localguard.detectors.negativity import NegativityThresholds
from training.metrics import Estimate
from training.opinions.run import Run
from training.tables import table

FIGURES = TypeAdapter(dict[str, Estimate])
_NOT_OURS = "their senders' text; not redistributed"
_SOURCES = {
    "norec": ("NoReC fine (Øvrelid et al. 2020)", "its annotators", "CC BY-NC 4.0"),
    "multibooked_ca": ("MultiBooked, Catalan (Barnes et al. 2018)", "its annotators", "CC BY"),
    "multibooked_eu": ("MultiBooked, Basque (Barnes et al. 2018)", "its annotators", "CC BY"),
    "opener_en": ("OpeNER, English (Agerri et al. 2013)", "its annotators", "no licence stated"),
    "opener_es": ("OpeNER, Spanish (Agerri et al. 2013)", "its annotators", "no licence stated"),
    "licensed": ("the sets given with `--licensed`", "their annotators", "by agreement"),
    "diaasq": ("DiaASQ, Chinese (Li et al. 2023)", "its annotators", "MIT"),
    "bilibili": ("bilibili danmaku and comments", "model-labelled", _NOT_OURS),
    "parsed": ("further such lines that mention a name", "the teacher", _NOT_OURS),
    "written": ("`training/data/opinions`", "model-written", "this project's"),
}


def write_card(run: Run, thresholds: NegativityThresholds, folder: Path) -> None:
    counts = Counter(sentence.source for sentence in (*run.lessons.sentences, *run.parsed))
    card = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8")).substitute(
        {name: f"{value:,}" if isinstance(value, int) else value for name, value in vars(run.recipe).items()},
        megabytes=f"{(folder / 'model.onnx').stat().st_size / 1e6:.1f}",
        chances=", ".join(f"{bar:.2f}" for bar in thresholds.chances),
        data=table(
            ("Source", "labelled by", "terms", "sentences"),
            ((*facts, f"{counts[name]:,}") for name, facts in _SOURCES.items() if counts[name]),
        ),
    )
    (folder / "README.md").write_text(card, encoding="utf-8")
    (folder / "teacher.json").write_bytes(FIGURES.dump_json(run.teacher_figures(), indent=1) + b"\n")
