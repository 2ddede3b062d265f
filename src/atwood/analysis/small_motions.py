"""The equations of small motions about a pose: z̈ + C ż + K z = force, where the bodies move by basis·z.

The kernel's net forces are differenced, and projected on the basis. A change in the constraints' forces drops out of
that, while the turning of those forces stays in: so a pendulum's stiffness is its tension.
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from atwood.analysis.statics import Statics
from atwood.analysis.work import Array, Work, between
from atwood.kernel.records import NOTHING
from atwood.simulation.engine import Engine

FIRST_STEP, SHRINK, TRIES = 2e-4, 8.0, 7  # in sizes; and how a step that meets a kink or a sharp bend is shortened
SMOOTH = 1e-8  # the error that a derivative may have
SLOW = 1e-5  # sizes in a radian of the motion: the step for velocities
SOFT = 1e-4  # of the greatest stiffness: a softer mode is differenced again along its own shape
ROUND_OFF = 1e-14

Probe = Callable[[int, float], Array]  # from a column and a step


class SmallMotions:
    """It works on a copy of an engine that is at rest.

    Each derivative is of the forces, then of the rates of the scene's variables, and then of the outputs.
    """

    def __init__(self, engine: Engine) -> None:
        self.at_rest, self.engine = engine.snapshot(), engine.snapshot()
        self.statics = statics = Statics(self.engine)
        self.basis = statics.basis
        self.count, self.is_kinked = self.basis.shape[1], False
        self.stiffness = np.zeros((self.count, self.count))
        # A stop that only just touches would act on one side alone. It is taken as open.
        self.grazing = statics.indices[statics.is_stop & ~statics.held]
        self.engine.memory["constraints"]["state"]["engaged"][self.grazing] = False
        self._rest = self.engine.memory["bodies"]["now"].copy()
        self.variables = [each for each in engine.model.lowered.variables if each.rate is not None]
        self.places = [each.index for each in self.variables]
        self.by_variable = np.zeros((self.count + len(self.variables), len(self.variables)))
        self.watch(())

    def watch(self, outputs: Sequence[str]) -> None:
        self.outputs, self.by_pose = outputs, np.zeros((len(self.variables) + len(outputs), self.count))
        self._middle = self.read()

    @property
    def largest(self) -> float:
        """About the greatest stiffness."""
        return float(np.linalg.norm(self.stiffness, axis=0).max(initial=0.0))

    @property
    def floor(self) -> float:
        """A smaller stiffness cannot be told from none."""
        gross = self.statics.gross @ abs(self.basis) * self.statics.reach(self.basis)
        return 1e-9 * float(gross.max(initial=0.0)) + 1e-12 * self.largest

    @property
    def noise(self) -> float:
        """The same for the size of the force."""
        statics = self.statics
        extent = np.sqrt(statics.masses @ (abs(statics.poses) + statics.sizes) ** 2)
        return float(1e-11 * np.linalg.norm(statics.gross @ abs(self.basis)) + ROUND_OFF * self.largest * extent)

    def find_stiffness(self) -> Work[None]:
        """It also turns the basis to the shapes of the undamped modes, softest first."""
        yield from between(0, 0.8, self.differ(range(self.count)))
        values, vectors = np.linalg.eigh(self.stiffness + self.stiffness.T)
        self.basis, self.by_pose = self.basis @ vectors, self.by_pose @ vectors
        self.stiffness = vectors.T @ self.stiffness @ vectors
        yield from between(
            0.8, 1, self.differ(np.flatnonzero(abs(values) < SOFT * abs(values).max(initial=0.0)).tolist())
        )
        yield from between(1, 1, self.differ_variables())

    def differ_variables(self) -> Work[None]:
        values = self.engine.memory["variables"]["value"]
        rest = values[self.places]

        def probe(k: int, change: float) -> Array:
            values[self.places[k]] = rest[k] + change
            found, values[self.places] = self.read(), rest
            return found

        self.by_variable = yield from self.slopes(probe, 1e-3 * np.where(abs(rest) > 1e-9, abs(rest), 1.0))

    def felt(self, outputs: bool = False) -> NDArray[np.intp]:
        """The variables that the forces read, or the `outputs` too, directly or through the rates of others."""
        count, own = self.count, len(self.variables)
        reads = self.by_variable != 0
        felt = reads[:count].any(axis=0) | (reads[count + own :].any(axis=0) & outputs)
        for _ in range(own):
            felt |= reads[count : count + own][felt].any(axis=0)
        return np.flatnonzero(felt)

    def differ(self, columns: Sequence[int]) -> Work[None]:
        shapes = self.basis[:, columns].T.copy()
        found = yield from self.slopes(lambda k, z: self.read(z * shapes[k]), FIRST_STEP / self.statics.reach(shapes.T))
        self.stiffness[:, columns], self.by_pose[:, columns] = -found[: self.count], found[self.count :]

    def by_velocity(self) -> Work[Array]:
        """Two steps are combined so as to cancel drag that grows as the square of the speed, which has no slope."""
        squares, found = abs(np.diag(self.stiffness)), np.zeros((len(self._middle), self.count))
        steps = SLOW * np.sqrt(np.where(squares > self.floor, squares, 1.0)) / self.statics.reach(self.basis)
        for k, (shape, step) in enumerate(zip(self.basis.T, steps, strict=True)):
            near, far = (self.read(velocity=h * shape) - self.read(velocity=-h * shape) for h in (step, 2 * step))
            found[:, k] = (near - far / 4) / step
            yield k / self.count
        return self.project(found)

    def slopes(self, probe: Probe, steps: Array) -> Work[Array]:
        """A column for each step, by five points. A step shrinks until they lie on a smooth curve, or until round-off
        makes it worse."""
        count, pending, steps = self.count, np.arange(len(steps)), steps.copy()
        best, least = np.zeros((count + len(self.by_pose), len(steps))), np.full(len(steps), np.inf)
        noises = np.append(self.noise / 1000, 100 * ROUND_OFF * abs(self._middle[len(self.basis) :]))[:, None]
        for attempt in range(TRIES):
            raw = np.zeros((3, len(pending), len(self._middle)))
            for place, k in enumerate(pending.tolist()):
                a, b, c, d = (probe(k, each * steps[k]) - self._middle for each in (-2, -1, 1, 2))
                raw[:, place] = (8 * (c - b) - (d - a)) / 12, d - a - 2 * (c - b), a + d - 4 * (b + c)
                yield 1 - (2 - place / len(pending)) / 2 ** (attempt + 1)
            found = [self.project(each.T) for each in raw]
            first, third, fourth = (
                np.vstack([np.linalg.norm(each[:count], axis=0), abs(each[count:])]) for each in found
            )
            # A kink shows in the fourth difference. The formula's own error is about the square of the third's share.
            errors = fourth + third**2 / (9 * first + third + 1e-300)
            rough = errors > SMOOTH * first + noises
            error = np.where(
                rough.any(axis=0), errors[rough.argmax(axis=0), np.arange(len(pending))] / steps[pending], 0.0
            )
            goes_on, better = (error > 0) & (error <= 4 * least[pending]), error < least[pending] / 2
            best[:, pending[better]], least[pending[better]] = (found[0] / steps[pending])[:, better], error[better]
            if not len(pending := pending[goes_on]):
                break
            steps /= SHRINK
        self.is_kinked = self.is_kinked or bool((least > 1e-3 * np.linalg.norm(best, axis=0))[pending].any())
        return best

    def project(self, columns: Array) -> Array:
        return np.vstack([self.basis.T @ columns[: len(self.basis)], columns[len(self.basis) :]])

    def read(self, move: Array | None = None, velocity: Array | None = None) -> Array:
        """The forces on the bodies, the variables' rates and the outputs, a little way from rest."""
        statics, now, free = self.statics, self.engine.memory["bodies"]["now"], self.statics.free
        now[:] = self._rest
        if velocity is not None:
            now["velocity"][free], now["spin"][free] = velocity[::3] + 1j * velocity[1::3], velocity[2::3]
        if move is not None and statics.is_redundant:  # off their surface, such constraints would lock
            statics.displace(move)
        elif move is not None:
            now["position"][free] += move[::3] + 1j * move[1::3]
            now["angle"][free] += move[2::3]
            now["rotor"][free] *= np.exp(1j * move[2::3])
        self.engine._observed = 0
        return np.concatenate(
            [statics.net_forces(), rates_of(self.engine), [self.engine.measure(each) for each in self.outputs]]
        )


def rates_of(engine: Engine) -> Array:
    """Of the variables that have one. It follows `observe`."""
    return np.array(
        [engine._evaluate(each) for each in engine.memory["variables"]["formula"].tolist() if each != NOTHING]
    )
