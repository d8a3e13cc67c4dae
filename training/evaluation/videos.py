"""Ranks whole videos by how much of them is hidden, with the lines to read."""

from collections import Counter
from pathlib import Path

import click

from localguard.core.categories import LEARNED
from localguard.core.policy import Policy
from localguard.core.settings import Settings
from localguard.formats.reading import file_items, read_file
from localguard.pipeline import Pipeline
from training.common.tables import table

_LEAST_LINES = 200


@click.command()
@click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
@click.option("--worst", default=8, show_default=True)
def main(files: list[Path], worst: int) -> None:
    """Judge danmaku files with default settings, and show those that lose most to the learned categories."""
    pipeline, settings = Pipeline(), Settings()
    videos = []
    for path in files:
        verdicts = pipeline.judge(file_items(read_file(path), path.name), settings)
        learned = Counter(
            verdict.item.text[:30]
            for verdict in verdicts
            if Policy(settings).hides(finding for finding in verdict.findings if finding.category in LEARNED)
        )
        if len(verdicts) >= _LEAST_LINES:
            hidden = sum(verdict.hide for verdict in verdicts)
            videos.append(
                (learned.total() / len(verdicts), hidden / len(verdicts), len(verdicts), path.name, learned)
            )
    videos.sort(key=lambda video: -video[0])

    rows = (
        (name, f"{lines:,}", f"{learned:.1%}", f"{hidden:.1%}")
        for learned, hidden, lines, name, _ in videos[:worst]
    )
    click.echo(table(("File", "danmaku", "hidden by learned categories", "with floods"), rows))
    click.echo(f"\nThe median of {len(videos)} files loses {videos[len(videos) // 2][0]:.1%} to them.")
    for *_, name, commonest in videos[:worst]:
        click.echo(f"\n{name}: {commonest.most_common(25)}")


if __name__ == "__main__":
    main()
