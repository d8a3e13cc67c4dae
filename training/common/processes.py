"""Under `accelerate launch` every process runs the whole command. They share the work, and one writes."""

from collections.abc import Callable
from datetime import timedelta

from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs


def processes() -> Accelerator:
    return Accelerator(
        kwargs_handlers=[
            # A step of the architecture search runs only the sampled operations.
            DistributedDataParallelKwargs(find_unused_parameters=True),
            # The others wait while the first exports a model and fits its thresholds.
            InitProcessGroupKwargs(timeout=timedelta(hours=3)),
        ]
    )


def in_main_process(work: Callable[[], object]) -> None:
    """Waits before `work` too, so that all have seen the same files. `work` itself must not train."""
    everyone = processes()
    everyone.wait_for_everyone()
    if everyone.is_main_process:
        work()
    everyone.wait_for_everyone()
