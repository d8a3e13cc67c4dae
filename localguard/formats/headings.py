"""What exporters call the columns of a table of comments or danmaku."""

import re
import unicodedata

_HEADINGS = {
    "text": """
        评论内容 评论 评论文本 评论正文 评论文字 回复内容 弹幕内容 弹幕 弹幕文本
        内容 正文 文本 消息 消息内容 留言 留言内容
        評論內容 評論 留言內容 彈幕內容 彈幕 內容 一级评论内容 二级评论内容 一级评论 二级评论
        text content contents message msg body comment comments commenttext commentcontent commentbody
        replycontent replytext contentmessage danmaku danmu danmakutext danmakucontent dmtext dmcontent
    """,
    "id": "评论id 弹幕id rpid rpidstr commentid dmid idstr id",
    "parent": "上级评论id 父评论id 父级评论id parent parentid parentrpid parentcommentid",
    "sender": "用户id 用户uid 评论者id 评论者uid 发送者id 发送者 发送者hash "
    "uid mid userid midhash uhash sender",
    "name": "用户名 用户名称 用户昵称 昵称 评论者 评论人 用戶名 暱稱 "
    "uname username nickname user author name",
    "level": "用户等级 用户当前等级 等级 level currentlevel userlevel",
    "seconds": "出现时间 弹幕出现时间 视频时间 视频内时间 时间点 播放时间 videotime dmtime",
    "milliseconds": "progress",
    "mode": "弹幕模式 弹幕类型 模式 mode",
    "pool": "弹幕池 pool",
    # These only show that a row is the header.
    "other": "序号 点赞数 点赞 回复数 性别 时间 评论时间 发送时间 发布时间 ip属地 "
    "like likes ctime time date sex",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_LONGEST = 100


def plain(heading: str) -> str:
    """Without case, width, spacing and quotes."""
    return re.sub(
        r"[\s_.\-:\"'\ufeff\u200b]", "", unicodedata.normalize("NFKC", heading[:_LONGEST]).casefold()
    )


def role_of(heading: str) -> str | None:
    name, _, remark = plain(heading).partition("(")
    role = _ROLES.get(name)
    return "milliseconds" if role == "seconds" and remark.startswith(("ms", "毫秒")) else role


def are_danmaku(headings: list[str]) -> bool:
    return any(re.search(r"[弹彈]幕|danm|^dm|^progress$|^midhash$", plain(heading)) for heading in headings)
