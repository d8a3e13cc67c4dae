"""Invented content that fills the replica's pages for screenshots."""

import random

from tests.support.browser.content import UPLOADER, Comment, Line, Named, Video
from tests.support.browser.replica import Replica

_KIND = [
    "这光线也太美了", "前方高能", "三天没白等", "已设成壁纸", "云海翻过来那一下绝了", "求背景音乐",
    "看得我想去爬山", "泪目", "摄影师辛苦了", "好治愈啊", "哇，金色的", "每一帧都是明信片",
]  # fmt: skip
_UNWANTED = ["前面的是不是脑残", "不爱看就滚", "前排", "2023.5.1打卡", "up主是傻逼", "加微信领取免费资源"]
_TROLL = Named(9001, "杠上开花")
SHOWCASE_SECONDS = 215


def showcase_video() -> Video:
    rng = random.Random(1)
    kind = [Line(text, time=SHOWCASE_SECONDS - number * 0.4) for number, text in enumerate(_KIND)]
    elsewhere = [Line(rng.choice(_KIND), time=rng.uniform(0, 200)) for _ in range(150)]
    peaks = [rng.gauss(rng.choice([8, 90, 90, 205, 290]), 22) for _ in range(90)]
    unwanted = [
        Line(rng.choice(_UNWANTED), time=abs(time), sender=_TROLL.hash if number % 15 == 0 else None)
        for number, time in enumerate(peaks)
    ]
    comments = [
        Comment(
            "为了这几分钟在山顶冻了三天，光是这份耐心就值得三连[赞]",
            Named(9002, "橘子汽水"),
            [
                Comment("谢谢！第二天差点就下山了", UPLOADER),
                Comment("回复 @橘子汽水 :你是不是脑残", _TROLL),
            ],
        ),
        Comment(
            "拍成这样也好意思发，up主是傻逼",
            _TROLL,
            [Comment("我倒觉得很好看，云海那段看了三遍", Named(9003, "晚风邮局"))],
        ),
        Comment("请问用的是什么镜头？想下个月也去试试[笑]", Named(9004, "半糖山楂")),
        Comment("加微信领取免费资源，名额有限先到先得", Named(9005, "福利小站")),
        Comment("三分半太阳出来的那一刻，整个人都安静了", Named(9006, "北纬三十度")),
    ]
    return Video(*kind, *elsewhere, *unwanted, comments=comments, duration=355)


_CHANTS = {
    "前方高能": ("前方高能", "前方高能！！", "前方高能~"),
    "太美了": ("太美了", "太美了！", "太美了啊"),
    "哈哈": ("哈哈哈", "哈哈哈哈哈", "哈哈哈哈哈哈哈"),
    "泪目": ("泪目", "泪目了"),
}


def busy_moment() -> Video:
    """As many lines as the replica's player draws at once."""
    rng = random.Random(3)
    texts = [text for text in _KIND if text not in _CHANTS] + _UNWANTED
    for variants, copies in zip(_CHANTS.values(), (21, 13, 9, 5), strict=True):
        texts += [variants[number % len(variants)] for number in range(copies)]
    rng.shuffle(texts)
    times = (SHOWCASE_SECONDS - 5 + number / 20 for number in range(len(texts)))
    return Video(*(Line(text, time=time) for text, time in zip(texts, times, strict=True)), duration=355)


def open_video(site: Replica) -> None:
    """Follow with `site.scroll_to_comments()` for the comments."""
    site.watch(showcase_video())
    site.page.evaluate("(seconds) => player.seek(seconds)", SHOWCASE_SECONDS)
