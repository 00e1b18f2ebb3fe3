"""The list of scenes.

A scene called NAME is the package `desirelines.scenes.NAME`, with `SECTION` in its `settings`
module and `SCENE` in its `scene` module. Its study, if it has one, is `desirelines.study.NAME`.
They are imported on demand, so that reading settings never waits for numba.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from desirelines.errors import UserError

SCENES = ("dyna", "blht", "admission")


def section_class(scene: str) -> Any:
    return import_module(f"desirelines.scenes.{scene}.settings").SECTION


def scene_class(scene: str) -> Any:
    return import_module(f"desirelines.scenes.{scene}.scene").SCENE


def study_function(scene: str) -> Any:
    module = f"desirelines.study.{scene}"
    if not find_spec(module):
        raise UserError(f"The scene {scene} has no study.")
    return import_module(module).study
