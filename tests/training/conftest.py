import hashlib
import json

import pytest

from training.data.upstream import Upstream

_HARM = ("博彩", "欺诈", "黑产广告", "低俗色情", "谩骂引战")
_FILES = {
    "chineseharm-bench": {
        f"benchmark/{name}.json": json.dumps([{"文本": f"{name}示例{n}号", "标签": name} for n in range(12)])
        for name in (*_HARM, "bench")
    },
    "cold": {"COLDataset/train.csv": "label,TEXT\n1,那里的人都不讲理\n0,那里的人很热情\n"},
    "swsr": {"SWSR/SexComment.csv": "label,comment_text\n0,大家都一样\n"},
    "hed-cold": {
        "dataset/test.csv": "id,TEXT\n1,那里的仁都不讲理\n2,一样\n",
        "traceability/sampled_test_data.csv": "new_id,label,TEXT\n1,1,那里的人都不讲理\n2,1,一样\n",
    },
    "chaizi": {"chaizi-jt.txt": "妈\t女 马\n"},
    "similar-characters": {"形近字语料库.txt": "妈 吗码\n"},
}


@pytest.fixture
def tiny_upstream(tmp_path):
    """Stand-ins for the research sets, in their formats."""
    pins = {}
    for name, files in _FILES.items():
        pins[name] = {"repository": name, "commit": "0", "sha256": {}}
        for path, text in files.items():
            (tmp_path / "mirror" / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "mirror" / name / path).write_bytes(text.encode())
            pins[name]["sha256"][path] = hashlib.sha256(text.encode()).hexdigest()
    return Upstream(tmp_path / "downloads", tmp_path / "mirror", "file:///nowhere", pins)
