"""Ropes, cloth, balloons, rigid bodies, solids and water, in real units.

Units are SI, y is up, and the axes are right-handed. An object is named as in its scene. Its
parts are its particles, or else its bodies, and a part's index is its row in `positions`.

    >>> import taut
    >>> simulation = taut.Simulation(objects=[{"type": "body", "name": "ball"}])
    >>> simulation.step(60)
    >>> round(simulation.measure("ball.speed"), 1)
    9.8
"""

from __future__ import annotations

import json
import math
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import BlowUpError, Error

__all__ = ["BlowUpError", "Break", "Contact", "Error", "Hit", "Simulation", "presets"]
__version__ = _core.version

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Hit:
    """Where a ray first meets something."""

    object: str
    """Its name; "world" for the bounds."""
    part: int | None
    """The body, or the nearest particle; None for the ground."""
    distance: float
    point: Floats
    normal: Floats
    """Toward the ray's origin."""


@dataclass(frozen=True, eq=False)
class Contact:
    """All that passed between two things in a step: bodies, or whole objects of particles."""

    objects: tuple[str, str]
    """Their names; "world" for the bounds."""
    bodies: tuple[int | None, int | None]
    """Which of each object's, if it has any."""
    point: Floats
    """The centre of pressure."""
    normal_impulse: Floats
    """In N·s, on the first. The second gets the opposite."""
    friction_impulse: Floats


@dataclass(frozen=True)
class Break:
    """A link that tore or was cut, or a joint that broke."""

    object: str
    is_joint: bool
    index: int
    """Among the object's joints, or the links that it had at that moment."""


def presets() -> list[str]:
    """Return the names of the built-in scenes."""
    return _core.presets()


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def _json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except ValueError as error:
        raise Error(f"a scene cannot hold this value: {error}") from None


def _floats(value: ArrayLike, what: str) -> Floats:
    try:
        return np.asarray(value, dtype=np.float64)
    except ValueError as error:
        raise Error(f"{what} must be an array of numbers: {error}") from None


def _vector(value: ArrayLike, what: str, size: int = 3) -> list[float]:
    array = _floats(value, what)
    if array.shape != (size,):
        raise Error(f"{what} must be {size} numbers, not an array of the shape {array.shape}")
    return [float(number) for number in array]


def _point(value: ArrayLike | None) -> list[float] | None:
    return None if value is None else _vector(value, "a point")


class Simulation:
    """A running scene.

    A call with bad arguments raises `Error`, or `TypeError`, and changes nothing. Python's lock
    is released during a step, so simulations on different threads run at the same time.
    """

    def __init__(
        self, scene: str | os.PathLike[str] | Mapping[str, Any] | None = None, /, **keys: Any
    ) -> None:
        """Start a preset by its name, a scene file by its path, or a scene given as a dict.

        Keyword arguments are keys of a scene, as in `Simulation(world={...}, objects=[...])`.
        """
        if scene is None or isinstance(scene, Mapping):
            self._core = _core.from_json(_json({"objects": [], **(scene or {}), **keys}))
        elif keys:
            raise TypeError("keyword arguments go with a dict; change a preset or file with set()")
        else:
            self._core = _core.load(os.fspath(scene))

    def step(self, count: int = 1) -> None:
        """Fire the events that are due and advance by `timestep`, so many times.

        A blow-up raises `BlowUpError`, and leaves the last good state. If `world.backend` is "gpu"
        and the last step ran on the processor, a `RuntimeWarning` says why.
        """
        if count < 0:
            raise Error(f"the number of steps must be at least 0, not {count}")
        self._core.step(count)
        if reason := self._core.fallback():
            warnings.warn(f"running on the processor: {reason}", RuntimeWarning, stacklevel=2)

    @property
    def time(self) -> float:
        """The simulated time, in s."""
        return self._core.time()

    @property
    def timestep(self) -> float:
        """The length of a step, in s."""
        return self._core.timestep()

    def copy(self) -> Simulation:
        """Return one that goes on exactly as this would. Keep a copy to branch or rewind."""
        other = object.__new__(type(self))
        other._core = self._core.copy()
        return other

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the scene with its state. The window opens it, and it continues bit for bit."""
        self._core.save(file)

    def to_dict(self) -> dict[str, Any]:
        """Return what `save` would write. `Simulation` takes it back."""
        return dict(json.loads(self._core.to_json()))

    def set(self, path: str, value: Any) -> None:
        """Change a setting, such as "world.gravity.y" or "rope.mass", as its slider does."""
        self._core.set(path, _json(value))

    def add(self, type: str, **settings: Any) -> str:
        """Add an object, with the keys that a scene file gives it, and return its name.

        Write `from_` and `as_` for the keys that are Python's keywords. The other objects keep
        their motion, but what a new tie or joint connects starts again.
        """
        keys = {key.removesuffix("_"): value for key, value in settings.items()}
        return self._core.add(_json({"type": type, **keys}))[0]

    def add_all(self, objects: Iterable[Mapping[str, Any]]) -> list[str]:
        """Add several objects, which costs one rebuild of the scene, and return their names."""
        return self._core.add(_json(list(objects)))

    def remove(self, name: str) -> None:
        """Remove an object, and the ties, joints and events that need it."""
        self._core.remove(name)

    def apply_force(
        self, name: str, force: ArrayLike, part: int | None = None, point: ArrayLike | None = None
    ) -> None:
        """Apply a force, in N, throughout the next step and no longer.

        With no part, the whole object takes it, in proportion to mass. A body takes it at a point
        of the world, or else at its centre of mass. Pins and static bodies ignore it.
        """
        self._core.apply_force(
            name, _vector(force, "a force"), self._part(name, part), _point(point)
        )

    def apply_torque(self, name: str, torque: ArrayLike, body: int = 0) -> None:
        """Apply a torque, in N·m, to a body throughout the next step."""
        self._core.apply_torque(name, _vector(torque, "a torque"), self._index(name, body))

    def apply_impulse(
        self, name: str, impulse: ArrayLike, part: int | None = None, point: ArrayLike | None = None
    ) -> None:
        """Apply an impulse, in N·s, at once. The other arguments are as in `apply_force`."""
        vector = _vector(impulse, "an impulse")
        self._core.apply_impulse(name, vector, self._part(name, part), _point(point))

    def set_velocity(self, name: str, velocity: ArrayLike, part: int | None = None) -> None:
        """Set the velocity of a part or of all; or with an array of rows, that of each."""
        rows = _floats(velocity, "a velocity")
        if rows.ndim == 2 and part is None:
            self._core.set_velocities(name, rows)
        else:
            self._core.set_velocity(name, _vector(rows, "a velocity"), self._part(name, part))

    def set_angular_velocity(self, name: str, angular_velocity: ArrayLike, body: int = 0) -> None:
        """Set a body's angular velocity, in rad/s about the world's axes."""
        vector = _vector(angular_velocity, "an angular velocity")
        self._core.set_angular_velocity(name, vector, self._index(name, body))

    def move_pins(self, name: str, particles: Iterable[int], targets: ArrayLike) -> None:
        """Take pinned particles to their targets, a row each, in the next step.

        They go at a steady velocity, whatever is in the way, and stop. Nothing is rebuilt.
        """
        pins = [self._index(name, particle) for particle in particles]
        self._core.move_pins(name, pins, _floats(targets, "the targets"))

    def move_body(
        self, name: str, position: ArrayLike, orientation: ArrayLike | None = None
    ) -> None:
        """Take a `kinematic` body to a pose in the next step. An orientation is (w, x, y, z)."""
        turned = None if orientation is None else _vector(orientation, "an orientation", 4)
        self._core.move_body(name, _vector(position, "a position"), turned)

    def objects(self) -> list[str]:
        """Return the names of the scene's objects, in order."""
        return self._core.objects()

    def get(self, path: str) -> Any:
        """Return a setting, such as "world.gravity" or "rope.mass"."""
        return json.loads(self._core.get(path))

    def measure(self, path: str) -> float:
        """Return a measure, such as "world.energy" or "rope.tension"."""
        return self._core.measure(path)

    def positions(self, name: str) -> Floats:
        """Return a row for each particle, or for the centre of mass of each body.

        The array is read-only. It keeps its values, and stays valid, whatever becomes of the
        simulation. For particles it is no copy, until a tear adds rows at the end.
        """
        return self._core.positions(name)

    def velocities(self, name: str) -> Floats:
        """Return a row for each particle or body, in m/s."""
        return self._core.velocities(name)

    def orientations(self, name: str) -> Floats:
        """Return a quaternion (w, x, y, z) for each body, from its own axes to the world's."""
        return self._core.orientations(name)

    def angular_velocities(self, name: str) -> Floats:
        """Return a row for each body, in rad/s about the world's axes."""
        return self._core.angular_velocities(name)

    def links(self, name: str) -> NDArray[np.intp]:
        """Return the two particles of each link."""
        return self._core.links(name)

    def triangles(self, name: str) -> NDArray[np.intp]:
        """Return the three particles of each triangle."""
        return self._core.triangles(name)

    def cast_ray(
        self, origin: ArrayLike, direction: ArrayLike, max_distance: float = math.inf
    ) -> Hit | None:
        """Return the first thing that a ray meets. It passes out of a body that it starts in."""
        start, along = _vector(origin, "an origin"), _vector(direction, "a direction")
        hit = self._core.cast_ray(start, along, max_distance)
        if hit is None:
            return None
        name, part, distance, point, normal = hit
        return Hit(name, part, distance, np.array(point), np.array(normal))

    def contacts(self) -> list[Contact]:
        """Return what touched in the last step. What is asleep has no contacts."""
        return [
            Contact(objects, bodies, np.array(point), np.array(normal), np.array(friction))
            for objects, bodies, point, normal, friction in self._core.contacts()
        ]

    def breaks(self) -> list[Break]:
        """Return what broke in the last step."""
        return [Break(*fields) for fields in self._core.breaks()]

    def picture(self, width: int = 960, height: int = 540) -> NDArray[np.uint8]:
        """Draw the scene by its `view` settings, as rows of RGBA from the top.

        It needs OpenGL 3.3, but no display and no graphics card.
        """
        return self._core.picture(width, height)

    def _index(self, name: str, part: int) -> int:
        """A negative index counts from the end."""
        index = operator.index(part)
        if index >= 0:
            return index
        count = len(self.positions(name))
        if index < -count:
            raise Error(f"{json.dumps(name)} has no part {index}; it has {count}")
        return index + count

    def _part(self, name: str, part: int | None) -> int | None:
        return None if part is None else self._index(name, part)

    def _repr_png_(self) -> bytes | None:
        """A notebook shows this, or with no OpenGL the text."""
        try:
            return self._core.png(640, 360)
        except Error:
            return None

    def __repr__(self) -> str:
        return f"<taut.Simulation of {len(self.objects())} objects at {self.time:g} s>"

    def __copy__(self) -> Simulation:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Simulation:
        return self.copy()

    def __reduce__(self) -> tuple[type[Simulation], tuple[dict[str, Any]]]:
        return type(self), (self.to_dict(),)
