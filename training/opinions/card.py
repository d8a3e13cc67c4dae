"""Writes the model card, and the teacher's figures beside it."""

from collections import Counter
from pathlib import Path

from pydantic import TypeAdapter

from training.common.cards import NOT_OURS, OURS, fill_card, sources_table
from training.common.metrics import Estimate
from training.common.trimming import saved_pieces
from training.opinions.run import Run

FIGURES = TypeAdapter(dict[str, Estimate])
_SOURCES = {
    "norec": ("NoReC fine (Øvrelid et al. 2020)", "its annotators", "CC BY-NC 4.0"),
    "multibooked_ca": ("MultiBooked, Catalan (Barnes et al. 2018)", "its annotators", "CC BY 3.0"),
    "multibooked_eu": ("MultiBooked, Basque (Barnes et al. 2018)", "its annotators", "CC BY 3.0"),
    "opener_en": ("OpeNER, English (Agerri et al. 2013)", "its annotators", "no licence stated"),
    "opener_es": ("OpeNER, Spanish (Agerri et al. 2013)", "its annotators", "no licence stated"),
    "licensed": ("the sets given with `--licensed`", "their annotators", "by agreement"),
    "diaasq": ("DiaASQ, Chinese (Li et al. 2023)", "its annotators", "MIT"),
    "bilibili": ("bilibili danmaku and comments", "model-labelled", NOT_OURS),
    "parsed": ("further such lines that mention a name", "the teacher", NOT_OURS),
    "written": ("`training/data/opinions`", "model-written", OURS),
}


def write_card(run: Run, folder: Path) -> None:
    counts = Counter(sentence.source for sentence in (*run.corpus.sentences, *run.parsed))
    fill_card(
        Path(__file__).with_name("card.md"),
        folder,
        run.recipe,
        vocabulary=saved_pieces(folder),
        data=sources_table(_SOURCES, counts, "sentences"),
    )
    (folder / "teacher.json").write_bytes(FIGURES.dump_json(run.teacher_figures(), indent=1) + b"\n")
