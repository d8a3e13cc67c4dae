"""python -m tests.fuzz [TARGET…] [libFuzzer's flags, such as -max_total_time=60]

An input's first byte picks among the targets. A failing one is saved as `crash-…`; name that file, with
the same targets, to run it again.
"""

import json
import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

from tests.fuzz.seeds import FRAGMENTS, JSON_VALUES, SEEDS

with atheris.instrument_imports(
    include=["localguard.formats", "localguard.rules.backup_file", "localguard.text.normalisation"]
):
    from tests.fuzz.targets import TARGETS


def mutate(data, most_bytes, seed):
    rng = random.Random(seed)
    way, index = rng.random(), rng.randint(1, len(data) + 1)
    if way < 0.4:
        with suppress(ValueError, RecursionError):
            return (data[:1] + json.dumps(with_odd_value(json.loads(data[1:]), rng)).encode())[:most_bytes]
    if way < 0.6:
        return (data[:index] + rng.choice(FRAGMENTS) + data[index:])[:most_bytes]
    return atheris.Mutate(data, most_bytes)


def with_odd_value(value, rng):
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
        return rng.choice(JSON_VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_odd_value(value[key], rng)
    return value


def main():
    names = [name for name in TARGETS if name in sys.argv] or list(TARGETS)
    rest = [argument for argument in sys.argv[1:] if argument not in TARGETS]

    def run(data):
        if data:
            TARGETS[names[data[0] % len(names)]](data[1:])

    with tempfile.TemporaryDirectory() as corpus:
        for number, name in enumerate(names):
            for index, seed in enumerate(SEEDS[name]):
                Path(corpus, f"{name}-{index}").write_bytes(bytes([number]) + seed)
        if all(argument.startswith("-") for argument in rest):
            rest.append(corpus)
        atheris.Setup([sys.argv[0], "-timeout=20", *rest], run, custom_mutator=mutate)
        atheris.Fuzz()


main()
