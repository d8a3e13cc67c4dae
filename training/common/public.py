"""The public recipe: what anybody can train on."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from training.data.corpus import Sources


def public_recipe(sources: Sources, work: Path, danmaku: Sequence[Path] = ()) -> tuple[Sources, Path]:
    """Sources without our bilibili text, and a work folder that holds no teacher which learned from it."""
    return replace(sources, bilibili=None, danmaku=danmaku, stand_ins=True), work / "public"
