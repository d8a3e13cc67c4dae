"""The command that shows a text's opinions."""

import json

import click

from localguard.cli.terminal import printable
from localguard.opinions.model import OpinionModel
from localguard.runtime import MODELS, load_model


@click.command()
@click.argument("text")
@click.option("--json", "as_json", is_flag=True, help="Print them with their spans, as JSON.")
def opinions(text: str, as_json: bool) -> None:
    """Show who thinks what of whom in TEXT."""
    found = load_model(OpinionModel, MODELS / "opinions").opinions(text)
    if as_json:
        answer = {"text": text, "opinions": [opinion._asdict() for opinion in found]}
        print(printable(json.dumps(answer, ensure_ascii=False)))
        return
    for opinion in found:
        spans = {"target": opinion.target, "expression": opinion.expression, "holder": opinion.holder}
        parts = (f"{role}: {text[slice(*span)]}" for role, span in spans.items() if span)
        print(printable(f"{opinion.polarity:<9} {'  '.join(parts)}"))
    if not found:
        print("No opinion.")
