"""The sizes of the experiments. The defaults are those of the committed results."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    # Of each encoder the lowest layers are used, and the lowest quarter of those is frozen.
    mbert: str = "google-bert/bert-base-multilingual-cased"
    mbert_layers: int = 8
    epochs: int = 2
    # Danish has few lines.
    danish_epochs: int = 3
    # Of each language, where languages are compared.
    sample_lines: int = 3000
    embedded_lines: int = 1000
    bert: str = "google-bert/bert-base-uncased"
    bert_layers: int = 6
    bilstm_epochs: int = 4
    xlmr: str = "FacebookAI/xlm-roberta-base"
    xlmr_layers: int = 8
    # How many sentences each parser is shown, repeats included.
    repeats: int = 10_000
