import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    titles = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / (path or page.name)
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
