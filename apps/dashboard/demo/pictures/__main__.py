"""Redraws the pictures of the viewer's general prompts: `python -m apps.dashboard.demo.pictures`."""

from pathlib import Path

from apps.reminiscence.themes import PROMPTS

from . import draw_scene

for key in {prompt.picture for prompt in PROMPTS.values()}:
    draw_scene(key, seed=7).save(Path("static/img/themes") / f"{key}.webp", quality=70, method=6)
