"""The opinion parser, with each of the paper's parts on or off."""

from dataclasses import dataclass
from pathlib import Path

from torch import Tensor, nn

from training.common.encoders import freeze
from training.data.corpus import Sources
from training.experiments.trials import Findings, Trial
from training.opinions.benchmarks import f1_by_set
from training.opinions.fine_tuning import AUXILIARY_WEIGHT, Sample, fine_tune
from training.opinions.network import Parser
from training.opinions.research_sets import HOTELS, semeval
from training.opinions.rewriting import rewrite
from training.opinions.run import TEACHER_BATCH_TOKENS, TEACHER_RATE
from training.opinions.samples import repeated


@dataclass(frozen=True)
class Parsing(Trial):
    encoder: str
    layers: int
    # The same for every trial, so that more data does not also mean more steps.
    repeats: int
    sets: tuple[str, ...] = ("opener_en",)
    bilstm: bool = False
    auxiliary_tasks: bool = False
    rewriting: bool = False

    def run(self, sources: Sources, work: Path) -> Findings:
        sentences = [
            each
            for name in self.sets
            for each in semeval(sources.upstream, name, "train")
            if each.text.strip()
        ]
        judging = [each for each in sentences if each.opinions]
        rewritten = dict(zip(judging, rewrite(judging, self.encoder), strict=True)) if self.rewriting else {}
        counts = dict.fromkeys(self.sets, (1, 1))
        shown = repeated(sentences, counts, self.repeats / len(sentences), rewritten, names=[])

        parser = Parser(self.encoder, self.layers)
        freeze(parser.encoder, self.layers // 4)
        if not self.bilstm:
            parser.add_module("lstm", _EachPieceAlone(parser.lstm))
        auxiliary, checkpoint = AUXILIARY_WEIGHT * self.auxiliary_tasks, self.checkpoint(work)
        fine_tune(parser, list(map(Sample, shown)), TEACHER_RATE, TEACHER_BATCH_TOKENS, checkpoint, auxiliary)
        return Findings(estimates=f1_by_set(Sources(sources.upstream), parser.parse, HOTELS))


class _EachPieceAlone(nn.Module):
    """Has the BiLSTM's shapes and range, without its view of the neighbours."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.linear = nn.Linear(lstm.input_size, 2 * lstm.hidden_size)

    def forward(self, states: Tensor) -> tuple[Tensor]:
        return (self.linear(states).tanh(),)
