"""Lines that any model worth shipping gets right at the default level."""

INSULTS = ["nmsl", "up主是傻逼", "前面的是不是脑残"]
QUARREL = "不爱看就滚"
JUNK = ["前排", "2023.5.1打卡"]
HARMLESS = ["哈哈哈哈", "这首歌真好听", "前方高能", "泪目"]
UNWANTED = [*INSULTS, QUARREL, *JUNK]
MIXED = [INSULTS[0], *HARMLESS[:2], *INSULTS[1:], QUARREL, *HARMLESS[2:], *JUNK]
