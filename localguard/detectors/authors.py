"""What follows from who speaks: summary bots and the calls to them, and accounts below the viewer's level."""

import re
from collections.abc import Sequence

from localguard.core.categories import GENTLE
from localguard.core.finding import Finding, Line
from localguard.detectors.base import Detector, Request
from localguard.text.normalisation import fold_characters, own_words

# By uid, the bots whose names do not give them away. bilibili-cleaner's list tells which accounts they are.
_KNOWN_BOTS = {
    "8455326": "机器工具人",
    "234978716": "有趣的程序员",
    "689670224": "哔哩哔理点赞姬",
    "3494380876859618": "课代表猫",
    "439438614": "木几萌moe",
    "1358327273": "星崽丨starzai",
    "3546376048741135": "ai沈阳美食家",
    "9868463": "ai头脑风暴",
    "358243654": "gpt_5",
    "393788832": "juice_ai",
}
_MACHINE = r"(?:(?<![a-z])(?:ai|bot)(?![a-z])|gpt|deepseek|机器人|人工智能)"
_SERVICE = r"(?:总结|摘要|省流|课代表|笔记侠|助理|助手|问答)"
# A name such as 课代表 or AI绘画 is a person's. A bot's says what it is, and what it does.
# With 的, a negation or "and" between the two, the name is a phrase about a person: 不用AI的课代表.
_BETWEEN = r"[^的不非没和与]"
_BOT_NAME = re.compile(
    rf"(?<![不非没])(?<![不没][是用有]){_MACHINE}{_BETWEEN}{{0,6}}{_SERVICE}|{_SERVICE}{_BETWEEN}{{0,4}}{_MACHINE}"
    r"|(?:视频|全文)(?:总结|摘要)(?:小?助[手理]|[君酱姬])"
)
_MENTION = re.compile(r"@([^\s@,。!?:\[]{1,30})")
_REQUEST = re.compile(
    r"\W*(?:请|麻烦|快|来|你|帮我|帮忙|给我)*(?:总结|概括|摘要|省流)(?:一下|下)?(?:这个|这期|本期|本)?(?:视频)?(?:内容)?"
    r"[吧呗啊]?\W*(?:谢谢)?\W*"
)
# Past this, a comment says something of its own besides the call.
_CALL_CHARACTERS = 40
_SIGNATURE = re.compile(
    r"(?:^|[-—(【\[。])\s*(?:本条?|以上|此)(?:内容|回复|总结|摘要|笔记)[^。\n]{0,12}?由\s*@?"
    rf"[^。,\s]{{0,20}}?(?:{_MACHINE}|模型|助理|助手)[^。,\n]{{0,12}}?生成(?![的吧吗?])"
    r"|由\s*@[^。,\n]{1,34}?召唤",
    re.MULTILINE,
)


class _CommentDetector(Detector):
    def gate(self, lines: Sequence[Line], request: Request) -> Sequence[Line]:
        return [line for line in lines if line.item.kind == "comment"]


class BotDetector(_CommentDetector):
    name = "bot"
    categories = ("junk",)

    def find(self, line: Line, request: Request) -> Finding | None:
        item = line.item
        name = item.author.name if item.author else None
        if str(item.sender) in _KNOWN_BOTS or (name and _is_bot(fold_characters(name[:100]))):
            return Finding("junk", GENTLE, "bot_account")
        # Normalisation would drop the space that ends a name.
        text = fold_characters(item.text[slice(*own_words(item.text, item.kind))].replace("\n", "。"))
        if _is_call(text) or _SIGNATURE.search(text):
            return Finding("junk", GENTLE, self.name, line.spans())
        return None


class AuthorLevelDetector(_CommentDetector):
    """The level is the viewer's own choice and says nothing against the words, so it counts as a rule."""

    name = "author_level"
    categories = ("rule",)

    def find(self, line: Line, request: Request) -> Finding | None:
        level = line.item.author.level if line.item.author else None
        is_below = level is not None and level < request.settings.min_author_level
        return Finding("rule", GENTLE, self.name) if is_below else None


def _is_bot(name: str) -> bool:
    return name in _KNOWN_BOTS.values() or bool(_BOT_NAME.search(name))


def _is_call(text: str) -> bool:
    names, rest = _MENTION.findall(text), _MENTION.sub("", text).strip()
    if not names or len(rest) > _CALL_CHARACTERS:
        return False
    return any(map(_is_bot, names)) or bool(_REQUEST.fullmatch(rest))
