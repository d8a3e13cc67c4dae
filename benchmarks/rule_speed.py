"""What the viewer's rules cost on a large real segment, in CPU time."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from localguard.core.item import Item
from localguard.core.rule import Rule
from localguard.formats.reading import file_items, read_file
from localguard.rules.blocklist import read_blocklist
from localguard.rules.ruleset import RuleSet
from training.common.speed import hardware
from training.common.tables import table


def milliseconds(rules: RuleSet, items: Sequence[Item]) -> str:
    start = time.thread_time()
    rules.blocks(items)
    return f"{1000 * (time.thread_time() - start):,.0f}"


@click.command()
@click.option("--data", envvar="LOCALGUARD_DATA", required=True, type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    """Times the rules alone on 17,294 danmaku: first with their compiling, then from their cache."""
    path = data / "bilibili/segments/527533-0.pb"
    items = [item for item in file_items(read_file(path), path.name) if isinstance(item, Item)]
    texts = list(dict.fromkeys(item.text for item in items))
    shared = read_blocklist((data / "bilibili/blocklists/jnxyp_Main-0.10.74-Plus.xml").read_bytes())
    regexes = [rule for rule in shared if isinstance(rule, Rule) and rule.type == "regex"]
    cases = {
        "None": [],
        "20,000 words": [
            Rule("word", f"{texts[number % len(texts)][:3]}{number}") for number in range(20_000)
        ],
        "100 examples": [Rule("like", text) for text in texts[:: len(texts) // 100][:100]],
        f"A popular list's {len(regexes)} regexes": regexes,
    }
    rows = []
    for name, drafts in cases.items():
        rules = RuleSet(replace(draft, id=number) for number, draft in enumerate(drafts))
        rows.append((name, milliseconds(rules, items), milliseconds(rules, items)))
    click.echo(f"{len(items):,} danmaku, {len(texts):,} distinct, on {hardware()}\n")
    click.echo(table(("Rules", "First time, ms", "Again, ms"), rows))


if __name__ == "__main__":
    main()
