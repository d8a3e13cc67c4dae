"""What "Hide lines like this" reaches: harmless lines, which it must not, and respellings, which it must."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import click
from pypinyin import lazy_pinyin

from localguard.core.item import Item
from localguard.core.rule import Action, Rule
from localguard.rules.ruleset import RuleSet
from localguard.text.normalisation import own_words
from training.common.tables import table

Row = dict[str, Any]
Respell = Callable[[str, random.Random], str]

_EXAMPLES, _DRAWS = 30, 20
_EMOTES = ("[doge]", "[笑哭]", "[吃瓜]", "[tv_白眼]", "😅", "🤣🤣")
_EMOTE = re.compile(r"(\[[^\[\]]+\])")


def read_rows(data: Path, part: str) -> list[Row]:
    paths = (data / "bilibili" / folder / f"{part}.jsonl" for folder in ("labelled", "context"))
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def hostile(rows: Sequence[Row], *kinds: str) -> list[str]:
    """As the rule would save them."""
    texts = {row["text"] for row in rows if row["kind"] in kinds and {"abuse", "quarrel"} & {*row["labels"]}}
    return sorted({text[slice(*own_words(text, "comment"))] for text in texts} - {""})


def harmless(rows: Sequence[Row]) -> list[Item]:
    lines = {(row["text"], row["kind"]) for row in rows if not row["labels"] and not row["unsure"]}
    return [Item(text, kind=kind) for text, kind in sorted(lines) if kind != "forum"]


def reached(examples: Sequence[str], items: Sequence[Item], action: Action = "block") -> list[Item]:
    rules = RuleSet(Rule("like", text, action, id=number) for number, text in enumerate(examples))
    rulings = (rules.blocks if action == "block" else rules.allows)(items)
    return [item for item, ruling in zip(items, rulings, strict=True) if ruling.findings]


def false_hide_rows(pools: dict[str, list[str]], items: Sequence[Item]) -> Iterator[list[str]]:
    def cells(draws: list[list[Item]]) -> Iterator[str]:
        for kinds in (("danmaku", "live"), ("comment",)):
            worst = max(sum(item.kind in kinds for item in draw) for draw in draws)
            total = sum(item.kind in kinds for item in items)
            yield f"{worst / total:.3%} ({worst} of {total:,})"

    for name, pool in pools.items():
        # Examples act one by one, so a draw hides nothing that the whole pool does not.
        rng, at_risk = random.Random(0), reached(pool, items)
        draws = [reached(rng.sample(pool, _EXAMPLES), at_risk) for _ in range(_DRAWS)]
        yield [f"{_EXAMPLES} hostile {name}, worst of {_DRAWS} draws", *cells(draws)]
        yield [f"All {len(pool):,} hostile {name} at once", *cells([at_risk])]


def respellers(rows: Sequence[Row]) -> dict[str, Respell]:
    """Homophones come from pypinyin and from the characters that viewers type, not from our tables."""
    counts = Counter("".join(row["text"] for row in rows))
    sounds = {each: lazy_pinyin(each)[0] for each in counts if "一" <= each <= "龥" and counts[each] >= 5}
    alike = defaultdict(list)
    for character, sound in sounds.items():
        alike[sound].append(character)

    def homophone(character: str, rng: random.Random) -> str:
        others = [each for each in alike[sounds.get(character, "")] if each != character]
        # An input method offers common characters first.
        return rng.choices(others, [counts[each] ** 0.4 for each in others])[0] if others else character

    def one_character(change: Respell) -> Respell:
        def respell(text: str, rng: random.Random) -> str:
            masked = _EMOTE.sub(lambda emote: " " * len(emote[0]), text)
            at = rng.choice([index for index, each in enumerate(masked) if each.isalpha()] or [0])
            return text[:at] + change(text[at], rng) + text[at + 1 :]

        return respell

    def numbers(text: str, rng: random.Random) -> str:
        return re.sub(r"\d+", lambda _: str(rng.randint(1, 2030)), text)

    return {
        "Case": lambda text, _: text.swapcase(),
        "Width": lambda text, _: re.sub("[!-~]", lambda narrow: chr(ord(narrow[0]) + 0xFEE0), text),
        "Stretching": one_character(lambda character, rng: character * rng.randint(2, 8)),
        "Punctuation": lambda text, rng: text.replace("，", " ") + rng.choice(("！！！", "。。。", "～")),
        "An emote added": lambda text, rng: text + rng.choice(_EMOTES),
        "Its emotes dropped": lambda text, _: _EMOTE.sub("", text),
        "A homophone": one_character(homophone),
        "Other numbers": numbers,
    }


def respelling_rows(pools: dict[str, list[str]], ways: dict[str, Respell], most: int) -> Iterator[list[str]]:
    for name, respell in ways.items():
        cells = []
        for pool in pools.values():
            rng = random.Random(0)
            pairs = [(text, other) for text in pool if (other := respell(text, rng)) != text]
            pairs = rng.sample(pairs, min(most, len(pairs)))
            caught = sum(bool(reached([text], [Item(other)])) for text, other in pairs)
            cells.append(f"{caught / len(pairs):.1%} of {len(pairs):,}")
        yield [name, *cells]


def leniency(rows: Sequence[Row]) -> str:
    fine = {item.text for item in harmless(rows)}
    insults = [Item(text) for text in {row["text"] for row in rows if "abuse" in row["labels"]} - fine]
    count = len(reached(sorted(fine), insults, "allow"))
    return f"{len(fine):,} harmless lines marked as fine let {count} of {len(insults):,} insults through."


@click.command()
@click.option("--data", envvar="LOCALGUARD_DATA", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--sample", default=1000, show_default=True, help="Examples respelt in each way.")
def main(data: Path, sample: int) -> None:
    """Takes examples from the train and dev files, and harmless lines from both dev files."""
    dev = read_rows(data, "dev")
    rows = read_rows(data, "train") + dev
    pools = {"comments": hostile(rows, "comment"), "danmaku and live lines": hostile(rows, "danmaku", "live")}
    head = ("Marked", "Harmless danmaku and live lines hidden", "Harmless comments hidden")
    click.echo(table(head, false_hide_rows(pools, harmless(dev))) + "\n")
    head = ("Respelling", "Caught, of comments", "Caught, of danmaku and live lines")
    click.echo(table(head, respelling_rows(pools, respellers(rows), sample)) + "\n")
    click.echo(leniency(rows))


if __name__ == "__main__":
    main()
