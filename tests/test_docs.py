import re
from pathlib import Path

import pytest

from localguard.cli import main
from localguard.core.categories import DEFAULT_LEVELS

ROOT = Path(__file__).parents[1]
PATTERNS = ("*.md", "docs/*.md", "extension/README.md", "localguard/**/README.md", "training/**/README.md")
PAGES = sorted(page for pattern in PATTERNS for page in ROOT.glob(pattern))
# GitHub resolves this from the README to the repository's own releases.
RELEASES = "../../releases/latest"


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def anchors(page):
    titles = re.findall(r"^#+ (.+)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_its_heading(page):
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', read(page)):
        if link != RELEASES or page.parent != ROOT:
            path, _, anchor = link.partition("#")
            target = page.parent / (path or page.name)
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


@pytest.mark.parametrize("page", ["README.md", "README.zh-CN.md"])
def test_the_first_screen_has_the_download_and_the_two_commands(page):
    first_screen = read(page).partition("<img")[0]
    for needed in (f"]({RELEASES})", "python3 start.py", "python3 run_tests.py"):
        assert needed in first_screen


@pytest.mark.parametrize("page", ["docs/using.md", "docs/using.zh-CN.md"])
def test_the_manual_names_every_category_command_and_option(page):
    commands = [*main.commands.values(), *main.commands["rules"].commands.values()]
    options = [option.opts for command in commands for option in command.params if option.opts[0][0] == "-"]
    wanted = [[name] for name in (*DEFAULT_LEVELS, *(command.name for command in commands))] + options
    code = " ".join(re.findall(r"`([^`\n]+)`", read(page)))
    named = set(re.findall(r"[\w-]+", code))
    assert [spellings for spellings in wanted if named.isdisjoint(spellings)] == []


def test_the_example_surface_is_the_real_one():
    ((path, source),) = re.findall(r"```js\n// (\S+)\n(.*?)```", read("CONTRIBUTING.md"), re.DOTALL)
    assert read(path).endswith(source)
