"""Run by `accelerate launch`: trains a line, and writes down what each process saw."""

import json
import sys
from pathlib import Path

import torch

from training.common.loop import fit
from training.common.processes import in_main_process, processes


def train(batches, checkpoint, stop_at=None):
    """A batch is a list of numbers. The second layer is used by some batches only."""
    torch.manual_seed(0)
    model, seen = torch.nn.ModuleList([torch.nn.Linear(1, 1), torch.nn.Linear(1, 1)]), []

    def loss_of(batch, _progress):
        if len(seen) == stop_at:
            raise KeyboardInterrupt
        seen.append(batch)
        return sum((model[x % 3 == 0](torch.tensor([x / 9])) - x).square().sum() for x in batch) / len(batch)

    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    fit(
        model,
        optimiser,
        lambda _: batches,
        loss_of,
        epochs=2,
        checkpoint=checkpoint,
        seconds_between_saves=-1,
    )
    return {"weights": [weight.item() for weight in model.parameters()], "seen": seen}


if __name__ == "__main__":
    folder, batches, rank = Path(sys.argv[1]), [[x] for x in range(1, 6)], processes().process_index
    runs = {"whole": train(batches, folder / "whole.pt")}
    try:
        train(batches, folder / "broken.pt", stop_at=4)
    except KeyboardInterrupt:
        in_main_process((folder / f"written-by-{rank}").touch)
        runs["resumed"] = train(batches, folder / "broken.pt")
    (folder / f"{rank}.json").write_text(json.dumps(runs))
