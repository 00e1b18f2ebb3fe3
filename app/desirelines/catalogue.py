"""The list of scenes.

A scene called NAME is the package `desirelines.scenes.NAME`, with `SECTION` in its `settings`
module and `SCENE` in its `scene` module. Its study is `desirelines.study.NAME`. They are
imported on demand, so that reading settings never waits for numba.
"""

from importlib import import_module
from typing import Any

SCENES = ("dyna", "blht", "admission")


def section_class(scene: str) -> Any:
    return import_module(f"desirelines.scenes.{scene}.settings").SECTION


def scene_class(scene: str) -> Any:
    return import_module(f"desirelines.scenes.{scene}.scene").SCENE


def study_function(scene: str) -> Any:
    return import_module(f"desirelines.study.{scene}").study
