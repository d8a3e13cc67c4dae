"""Generates the lines that follow a pattern: dates, counts, wishes and mashing, with harmless look-alikes."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from training.data.characters import sound_of
from training.data.rows import Row

# `(a|b)` is a choice, `<1-9>` a number, and `{name}` one of these parts.
_PARTS = {
    "year": "(20<10-39>|20<18-29>|<15-29>)",
    "date": "({year}.<1-12>.<1-31>|{year}/<1-12>/<1-31>|20<10-39>-<1-12>-<1-31>|{year}年<1-12>月<1-31>(日|号)"
    "|{year}年<1-12>月|<1-12>月<1-31>(日|号)|20<15-32>0<1-9><10-30>|20<15-32> <1-12> <1-31>)",
    "clock": "(<0-23>:<10-59>|<0-23>:<10-59>:<10-59>|(凌晨|晚上|半夜)<1-12>点)",
    "arrive": "(打卡|签到|报到|报道|留念|留名|路过|考古|前来考古|到此一游|来过|来了|补档|在看|观看)",
    "few": "(<2-9>|<2-60>|<10-999>|两|三|四|五|六|七|八|九|十几)",
    "many": "(<1-9>000+|<1-30>万+|<1-9>.<1-9>万|<100-999>|<1-99>w)",
    "place": "(北京|上海|广东|四川|山东|河南|湖南|湖北|浙江|江苏|东北|重庆|福建|云南|陕西|安徽|广西)",
    "exam": "(中考|高考|考研|期末|四级|六级|考公|教资|科二|面试|月考|专升本|雅思|一模|复试)",
    "luck": "(必过|上岸|顺利|加油|成功|一次过|不挂科|超常发挥|稳过|考<500-700>分)",
    "name": "(王|李|张|刘|陈|杨|赵|黄|周|吴|徐|孙|何|林)"
    "(子|雨|佳|思|一|晓|文|梓|某|)(涵|轩|琪|欣|杰|婷|浩|彤|某)",
    "initials": "(z|l|w|c|y|h|x|s)(j|x|y|z|m|t|h|q)(y|x|h|j|l|n|r|q)",
    "end": "(||||！|~|。|！！！)",
}
_JUNK = (
    "{date}",
    "{date}( |，){clock}",
    "(|现在是|今天是){date}(| ){arrive}{end}",
    "{year}(年|)(|的我){arrive}{end}",
    "{year}(年|)(了|)(，|)(还有人吗|还有人看吗|有人在看吗|谁还在看|的有吗)",
    "(现在是|北京时间){clock}(|，还有人吗|，我还在看)",
    "(|现在|还有|居然有){few}(个人|人|位)(在看|正在看|在线|一起看|陪我)(|，你们好|，出来){end}",
    "(另外|剩下的|其他|那|){few}(个|位|个人|位兄弟)(你们好|出来|别躲了|在吗|晚上好|吱一声){end}",
    "{many}(人|人在看|在线|的朋友你们好|播放|播放了|播放留念|播放打卡){end}",
    "(播放量|在线人数|弹幕数|在线|粉丝){many}(|了|留念|打卡){end}",
    "(我是|)第{few}(个赞|个投币的|条弹幕|个看的|个来的){end}",
    "<1-59>(秒|分钟)前(|，热乎的|，好早|！)",
    "(<2-30>|二|三|四|五|n)(刷|周目)(|报到|打卡|路过|的来了|留念|的举手){end}",
    "(有没有|有|还有){place}的(|吗|朋友|老乡吗){end}",
    "{place}(人|网友|学生党)(报到|路过|打卡|集合|举手){end}",
    "(保佑我|希望我|祝我|许愿|求|愿我|{year}|明天){exam}{luck}{end}",
    "(许愿|接|求)({name}|限定|新角色|专武|十连|这期)(|十连|小保底|单抽|<10-90>抽)(不歪|出金|双金|满命|必出){end}",
    "(<0-59>|一|两|三|五|十|二十)(分钟|秒|分钟前)(|，还热着|，好烫|，出息了|哈哈哈){end}",
    "(|我靠|现在|居然|刚好){many}(|人|的人|个人)(|出来|你们好|了|在看|，大半夜的){end}",
    "(有后续|更新了|出下一期|火了)(记得|请|麻烦|)(踢我|赞我|叫我|喊我)(|一下|，谢谢){end}",
    "({name}|{initials})(，|)(我喜欢你|我爱你|我想你了|做我女朋友吧|你看到了吗|到此一游|{exam}{luck}){end}",
)
_HARMLESS = (
    "(空降|空降坐标|跳伞|正片|指路)(| )<0-25>:<10-59>(|，不谢)",
    "<0-25>:<10-59>(| )(高能|这里笑死|开始是正片|有彩蛋|好帅)",
    "(这是|这首歌是|这个是|我记得是)(19<50-99>|20<10-25>)年(的|出的|拍的|的事|的作品)",
    "(19<50-99>|20<10-18>)年(就有这技术了|能做成这样真厉害|的画质|的歌现在听也不过时)",
    "{few}(个人|人)(打一个|抬不动|吃这么多|坐一辆车|挤一间房){end}",
    "{many}(一个月|的房子|的车|也太贵了|血|伤害){end}",
    "第{few}(集|季|话|首|关)(最好看|也出现过|讲过|好难){end}",
    "{place}(也有这个|的确实好吃|这边叫法不一样|风景真好){end}",
    "2333(|3|33|333)(|哈哈哈)",
    "666(|6|66|666){end}",
)
_CHOICE = re.compile(r"\(([^()]*)\)")
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")


def generated_rows(real_lines: Sequence[str], each: int = 70, seed: int = 0) -> list[Row]:
    """`real_lines` stand in for an input method's dictionary."""
    rng = random.Random(seed)
    type_pinyin = _pinyin_keyboard(real_lines, rng)
    junk = [expand(pattern, rng) for pattern in _JUNK for _ in range(each)]
    junk += [mash(rng) for _ in range(each * 6)]
    junk += [
        rng.choice((" ", "\u2006", "'")).join(re.findall(".[aeiou]*", mash(rng))) for _ in range(each * 2)
    ]
    junk += [type_pinyin(mash(rng)) for _ in range(each * 12)]
    harmless = [expand(pattern, rng) for pattern in _HARMLESS for _ in range(each)]
    return [
        Row(text, labels, sample="generated")
        for texts, labels in ((junk, ("junk",)), (harmless, ()))
        for text in dict.fromkeys(texts)
    ]


def fragments(lines: Sequence[str], seed: int = 0) -> list[str]:
    """Pieces of lines, alone and joined, through which a teacher shows its student which words count."""
    rng = random.Random(seed)

    def piece(line: str) -> str:
        size = rng.randint(min(3, len(line)), min(10, len(line)))
        return line[(start := rng.randint(0, len(line) - size)) : start + size]

    made = (text for line in lines for text in (piece(line), piece(line) + piece(rng.choice(lines))))
    known = set(lines)
    return [text for text in dict.fromkeys(made) if text not in known]


def expand(pattern: str, rng: random.Random) -> str:
    while "{" in pattern:
        pattern = pattern.format_map(_PARTS)
    while "(" in pattern:
        pattern = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern)
    return re.sub(r"<(\d+)-(\d+)>", lambda ends: str(rng.randint(int(ends[1]), int(ends[2]))), pattern)


def mash(rng: random.Random) -> str:
    """Two hands that wander over neighbouring keys."""
    hands = [(1, rng.randint(0, 4)), (rng.randint(0, 1), rng.randint(4, 8))]
    hand, keys = rng.randint(0, 1), []
    for _ in range(rng.randint(7, 22)):
        hand ^= rng.random() < 0.4
        row, column = hands[hand]
        row = min(2, max(0, row + rng.choice((-1, 0, 0, 0, 0, 1))))
        column = (column + rng.choice((-2, -1, -1, 1, 1, 2))) % len(_KEY_ROWS[row])
        hands[hand] = (row, column)
        keys.append(_KEY_ROWS[row][column])
    return "".join(keys)


def _pinyin_keyboard(lines: Iterable[str], rng: random.Random) -> Callable[[str], str]:
    """An input method reads stray keys as the initials of words, and offers common ones."""
    words = defaultdict(list)
    for line in lines:
        for word in re.findall("[\u4e00-\u9fff]{2}", line):
            initials = sound_of(word[0])[:1] + sound_of(word[1])[:1]
            words[initials].append(word)
            words[initials[:1]].append(word[0])

    def type_pinyin(keys: str) -> str:
        typed = []
        while keys:
            size = 2 if keys[:2] in words and rng.random() < 0.75 else 1
            typed.append(rng.choice(words.get(keys[:size]) or [keys[0] * (rng.random() < 0.3)]))
            keys = keys[size:]
        return "".join(typed)

    return type_pinyin
