"""Reads a scene that is being edited, and so may have mistakes: each is reported, and the rest can still be drawn."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from atwood.base.errors import InputError, Place
from atwood.scene.names import GROUPS
from atwood.scene.scene import Scene
from atwood.schema.declared import Data

MOST_PROBLEMS = 12


@dataclass(frozen=True, slots=True)
class Problem:
    path: Place  # to the field, as far as that is known
    text: str


class LenientReader:
    """A part with a mistake stands as it last did without one, or else is left out."""

    def __init__(self) -> None:
        self._sound: Data = {}

    def read(self, written: Data) -> tuple[Scene, list[Problem]]:
        data = {key: dict(value) if key in GROUPS else value for key, value in written.items()}
        problems: dict[Place, Problem] = {}
        while len(problems) < MOST_PROBLEMS:
            try:
                scene = Scene.from_dict(data)
            except InputError as error:
                problem = blamed(located(error), problems)
                owner = problem.path[: 2 if problem.path and problem.path[0] in GROUPS else 1]
                again = problems.setdefault(owner, problem) is not problem
                if not owner or not self._stand_in(data, owner, again):
                    break
            else:
                self._sound = data
                return scene, list(problems.values())
        return Scene(), list(problems.values())

    def _stand_in(self, data: Data, owner: Place, again: bool) -> bool:
        *group, name = map(str, owner)
        holder, sound = (each.get(group[0], {}) if group else each for each in (data, self._sound))
        if name not in holder:
            return False
        if again or name not in sound:
            del holder[name]
        else:
            holder[name] = sound[name]
        return True


def blamed(problem: Problem, earlier: Iterable[Place]) -> Problem:
    """A name may be unknown only because its part was left out for a mistake of its own."""
    for group, *names in earlier:
        if group in GROUPS and names and re.match(rf'unknown name "{re.escape(str(names[0]))}[".]', problem.text):
            return Problem(problem.path, f'it reads "{names[0]}", which has a mistake; mend that first')
    return problem


def located(error: InputError) -> Problem:
    return Problem(error.path, error.reason.partition("\n")[0])
