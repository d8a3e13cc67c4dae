"""The command that shows a text's opinions."""

import json

import click

from localguard.cli.language import term, translated
from localguard.cli.models import model_options
from localguard.cli.terminal import padded, say
from localguard.core.messages import Message
from localguard.core.opinion import opinions_json
from localguard.detectors.opinion.detector import OpinionDetector
from localguard.pipeline import Pipeline


@click.command()
@click.argument("text")
@click.option("--json", "as_json", is_flag=True, help="Print them with their spans, as JSON.")
@model_options
def opinions(text: str, as_json: bool, pipeline: Pipeline) -> None:
    """Show who thinks what of whom in TEXT."""
    found = pipeline.detector(OpinionDetector).opinions(text)
    if as_json:
        say(json.dumps(opinions_json(text, found), ensure_ascii=False))
        return
    for opinion in found:
        spans = {
            Message("target"): opinion.target,
            Message("expression"): opinion.expression,
            Message("holder"): opinion.holder,
        }
        parts = (f"{translated(role)}: {text[slice(*span)]}" for role, span in spans.items() if span)
        say(f"{padded(term(opinion.polarity), 9)} {'  '.join(parts)}")
    if not found:
        say(Message("No opinion."))
