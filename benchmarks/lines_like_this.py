"""How far three examples of a meme reach among the real danmaku, and how much else they take along."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

import click

from localguard.core.item import Item
from localguard.core.rule import Action, Rule
from localguard.formats.reading import file_items, read_file
from localguard.rules.ruleset import RuleSet
from training.tables import publish, table

# A meme's variants are the distinct lines that its regex finds in the text as it was sent. The regexes and
# the split were fixed before the matcher was written, and the matcher was shaped on the first set alone.
_TUNING = {
    "指尖跃动的电光": r"指[尖间先間].{0,4}[的の][电電闪]光|不[变灭変變][的の]信仰"
    r"|唯我.{0,5}[炮砲].{0,3}[长長永]",
    "毫无压力": r"[毫示]无[压鸭][力梨]",
    "确认存活": r"确认存活|存活确认",
    "阿姨洗铁路": r"[阿啊]姨洗[铁鐵贴]路",
    "前方高能": r"前方.{0,2}[高核]能",
    "瑟瑟发抖": r"[瑟色涩]{2}[发發]抖",
    "此生无悔": r"[此今]生[无無不]悔",
    "红红火火": r"红红火火|恍恍惚惚",
    "非战斗人员": r"非[战戰][斗鬥]人[员員]",
    "海若有因": r"海若有[因音英]",
    "爷青回": r"爷的?青春?回",
    "泪目": r"[泪淚]目",
}
_HELD_OUT = {
    "接受挑战": r"接受.{0,2}挑[战戰]|挑[战戰]接受",
    "阿姨没穿内衣": r"阿姨.{0,2}[没沒]穿",
    "热血为你封疆": r"[热熱]血.{0,3}封疆|今生.?尊.{1,2}[为為]王",
    "神奇宝贝大师": r"成为神奇宝贝|宝贝大师",
    "再战五百年": r"再[战戰].{1,5}年",
    "节操换银魂": r"[节節]操.{0,2}[换換]|[银銀]魂永不完[结結]",
    "虎纹鲨鱼": r"[虎胡][纹文][鲨沙]鱼",
    "一脸懵逼": r"一脸[懵蒙萌][逼比bB]",
    "混入其中": r"混[入进]其中",
    "献上礼炮": r"[献獻]上.{0,2}[礼禮]炮",
    "逢考必过": r"逢考必[过過]",
    "咬紧牙关": r"咬紧牙关|最弱之拳",
    "火钳刘明": r"火[钳前钱][刘留流][明名铭]",
    "下次一定": r"下次.?一定",
    "有生之年": r"有生之年",
    "空降": r"空降",
}
_EXAMPLES, _FEWEST_VARIANTS = 3, 12
_LEAST_REACH, _MOST_OTHERS = 0.8, 0.001


def real_lines(data: Path) -> list[str]:
    texts: set[str] = set()
    for path in (*data.glob("bilibili/xml/*"), *data.glob("bilibili/segments/*")):
        items = file_items(read_file(path), path.name)
        texts.update(item.text for item in items if isinstance(item, Item) and not item.is_craft)
    return sorted(text for text in texts if text.strip())


def reached(examples: Sequence[str], lines: Sequence[str], action: Action = "block") -> list[str]:
    rules = RuleSet(Rule("like", text, action, id=number) for number, text in enumerate(examples))
    rulings = (rules.blocks if action == "block" else rules.allows)([Item(text) for text in lines])
    return [text for text, ruling in zip(lines, rulings, strict=True) if ruling.findings]


def meme_rows(memes: dict[str, str], lines: Sequence[str], draws: int, sample: int) -> Iterator[list[object]]:
    means = []
    for name, pattern in memes.items():
        chance = random.Random(name)
        variants = [text for text in lines if re.search(pattern, text)]
        if len(variants) < _FEWEST_VARIANTS:
            yield [name, len(variants), "too few", "", "", ""]
            continue
        others = sorted(set(lines) - set(variants))
        reaches, strays = [], []
        for _ in range(draws):
            examples = chance.sample(variants, _EXAMPLES)
            rest = [text for text in variants if text not in examples]
            reaches.append(len(reached(examples, rest)) / len(rest))
            strays.append(len(reached(examples, chance.sample(others, sample))) / sample)
        passed = sum(r >= _LEAST_REACH and s <= _MOST_OTHERS for r, s in zip(reaches, strays, strict=True))
        means.append((mean(reaches), mean(strays), max(strays), passed))
        yield [name, len(variants), *_cells(*means[-1], draws)]
    reach, stray, worst, passes = zip(*means, strict=True)
    yield ["**Mean**", "", *_cells(mean(reach), mean(stray), max(worst), sum(passes), draws * len(means))]


def _cells(reach: float, stray: float, worst: float, passed: int, draws: int) -> list[str]:
    return [f"{reach:.1%}", f"{stray:.3%}", f"{worst:.3%}", f"{passed} of {draws}"]


def unrelated_rows(lines: Sequence[str], sample: int) -> Iterator[list[object]]:
    """Examples that have nothing to do with each other must not add up to a rule against common words."""
    chance = random.Random(0)
    for count, draws in ((3, 20), (30, 5), (300, 2)):
        shares = []
        for _ in range(draws):
            drawn = chance.sample(lines, count + sample)
            shares.append(len(reached(drawn[:count], drawn[count:])) / sample)
        yield [count, f"{mean(shares):.3%}", f"{max(shares):.3%}"]


def leniency(data: Path) -> str:
    """Marks every harmless labelled line as fine at once, and counts the insults that this lets through."""
    with (data / "bilibili/labelled/train.jsonl").open(encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    fine = sorted({row["text"] for row in rows if not row["labels"] and not row["unsure"]})
    insults = sorted({row["text"] for row in rows if "abuse" in row["labels"]} - set(fine))
    count = len(reached(fine, insults, "allow"))
    return f"{len(fine):,} harmless lines marked as fine let {count} of {len(insults):,} insults through."


@click.command()
@click.option("--data", envvar="LOCALGUARD_DATA", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--tuning", is_flag=True, help="Measure the memes that the matcher was shaped on.")
@click.option("--draws", default=10, show_default=True, help="Sets of three examples for each meme.")
@click.option("--sample", default=10_000, show_default=True, help="Other lines, drawn anew for each set.")
@click.option("--publish", "to_docs", is_flag=True, help="Also write the tables into docs/models.md.")
def main(data: Path, tuning: bool, draws: int, sample: int, to_docs: bool) -> None:
    """Each distinct text counts once, so a meme's commonest spelling weighs no more than its oddest."""
    lines = real_lines(data)
    head = (
        "Meme",
        "Variants",
        "Other variants hidden",
        "Other lines hidden",
        "…at worst",
        "Draws within both",
    )
    memes = table(head, meme_rows(_TUNING if tuning else _HELD_OUT, lines, draws, sample))
    unrelated = table(("Random examples", "Other lines hidden", "…at worst"), unrelated_rows(lines, sample))
    report = f"{len(lines):,} distinct lines.\n\n{memes}\n\n{unrelated}\n\n{leniency(data)}"
    click.echo(report)
    if to_docs:
        publish("lines-like-this", report)


if __name__ == "__main__":
    main()
