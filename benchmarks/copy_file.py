"""Reads a file and writes it without every fifth line, with no model. Prints the CPU seconds that took."""

import os
import sys
import time
from pathlib import Path

from localguard.core.verdict import Verdict
from localguard.formats.reading import source_of


def main(path: Path) -> None:
    started = time.process_time()
    with path.open("rb") as file, source_of(file, path.name) as source, Path(os.devnull).open("wb") as copy:
        records = enumerate(source.records())
        copy.writelines(
            source.filtered((each, Verdict(each.item, index % 5 == 0)) for index, each in records)
        )
    print(time.process_time() - started)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
