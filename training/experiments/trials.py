"""A trial is one small run. Its result is kept as a file, so that a table can be made a little at a time."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import torch
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import to_jsonable_python

from localguard.core.errors import BadInputError
from localguard.core.item import describe
from localguard.storage.files import write_atomically
from training.common.metrics import Estimate
from training.common.processes import in_main_process, processes
from training.common.speed import hardware
from training.common.tables import with_interval
from training.data.corpus import Sources
from training.data.rows import text_hash

RESULTS = Path(__file__).with_name("results")
PAGE = Path(__file__).with_name("README.md")
NOT_RUN = "not run"
SEED = 0


class Findings(BaseModel):
    # A correlation with constant guesses is NaN, and must read back.
    model_config = ConfigDict(ser_json_inf_nan="constants")

    estimates: dict[str, Estimate] = {}
    numbers: dict[str, float] = {}
    # For a scatter plot: by group, x and y in turn.
    points: dict[str, str] = {}


class Result(Findings):
    sizes: dict[str, Any]
    seed: int
    hardware: str
    mixed_precision: str = "no"
    # Of the last sitting, if the trial was resumed.
    cpu_minutes: float


@dataclass(frozen=True)
class Trial:
    """A subclass's fields are the sizes of its run."""

    name: str

    def run(self, sources: Sources, work: Path) -> Findings:
        raise NotImplementedError

    @property
    def sizes(self) -> dict[str, Any]:
        return {key: value for key, value in to_jsonable_python(asdict(self)).items() if key != "name"}

    def checkpoint(self, work: Path) -> Path:
        return work / "experiments" / text_hash(str(self.sizes)) / f"{self.name}.pt"


@dataclass(frozen=True)
class Results:
    folder: Path

    def of(self, trial: Trial) -> Result | None:
        """A result that was got with other sizes does not count."""
        path = self._path(trial)
        if not path.exists():
            return None
        try:
            result = Result.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise BadInputError(
                f"{path} is damaged ({describe(error)}). Delete it to run it again."
            ) from None
        return result if result.sizes == trial.sizes else None

    def cell(self, trial: Trial, key: str, form: Callable[[Estimate], str] = with_interval) -> str:
        result = self.of(trial)
        return form(result.estimates[key]) if result else NOT_RUN

    def number(self, trial: Trial, key: str, form: str = ".3f") -> str:
        result = self.of(trial)
        return format(result.numbers[key], form) if result else NOT_RUN

    def add(self, trial: Trial, sources: Sources, work: Path) -> None:
        started = time.process_time()
        findings = trial.run(sources, work)
        result = Result(
            **vars(findings),
            sizes=trial.sizes,
            seed=SEED,
            hardware=torch.cuda.get_device_name() if torch.cuda.is_available() else hardware(),
            mixed_precision=processes().mixed_precision,
            cpu_minutes=round((time.process_time() - started) / 60, 1),
        )
        self.folder.mkdir(parents=True, exist_ok=True)
        content = result.model_dump_json(indent=1, exclude_defaults=True)
        in_main_process(lambda: write_atomically(self._path(trial), f"{content}\n".encode()))

    def _path(self, trial: Trial) -> Path:
        return self.folder / f"{trial.name}.json"


class Experiment(NamedTuple):
    trials: Sequence[Trial]
    # Markdown, from whichever results there are. Plots go into the folder that it is given.
    report: Callable[[Results, Path], list[str]]
