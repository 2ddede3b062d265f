"""What the engine and the browser say to each other. Both ends always come from the same release.

typescript.py makes web/src/studio/model/protocol.ts from this file, and a test holds real replies to that. A number
that is not finite arrives as null.
"""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from atwood.figure.marks import Anchor, Mark
from atwood.geometry.points import Coordinates
from atwood.schema.declared import Data
from atwood.simulation.free_bodies import FreeBody
from atwood.simulation.impacts import Impact
from atwood.studio.lenient import Problem

Scene = Annotated[Data, "Scene"]  # as it is written in a file


class Facts(TypedDict):
    """What is declared of a field of any type."""

    about: str
    default: Any
    required: NotRequired[bool]
    unit: NotRequired[str]
    reads: NotRequired[str]
    pick: NotRequired[str]
    approximation: NotRequired[str]
    likely: NotRequired[float | str]  # a value for a new element to start with
    minimum: NotRequired[float]
    exclusiveMinimum: NotRequired[float]
    maximum: NotRequired[float]


class Simple(Facts):
    type: Literal["number", "flag", "text"]


class Choice(Facts):
    type: Literal["choice"]
    options: list[str]


class Several(Facts):
    type: Literal["pair", "list", "named"]
    item: "Field"


class Group(Facts):
    type: Literal["group"]
    fields: "dict[str, Field]"


class Kinds(Facts):
    type: Literal["kinds"]
    kinds: dict[str, Group]


Field = Simple | Choice | Several | Group | Kinds


class Catalogue(TypedDict):
    scene: Group
    materials: list[str]
    examples: dict[str, Data]


class Draft(TypedDict):
    id: str
    scene: Scene
    time: float
    stamp: str | None  # of the file that this is an edit of, if it is that file's scene
    saved: bool


class Greeting(TypedDict):
    catalogue: Catalogue
    key: str
    host: bool
    mostBytes: int
    file: str | None
    stamp: str
    scene: NotRequired[Scene | None]
    trouble: NotRequired[str]
    address: NotRequired[str]  # for links to others, if it is not the page's own
    draft: Draft | None
    replay: list[str]  # a replay's page: before its title, between that and its data, and after


class Way(TypedDict):
    stops: list[tuple[Anchor, float]]
    slack: bool


class Waterlines(TypedDict):
    """Polygons that end with the two points of their surface."""

    dry: list[list[Coordinates]]  # within the pool
    carried: list[list[Coordinates]]


class Picture(TypedDict):
    marks: list[Mark]
    parts: list[str]
    poses: list[float]  # x, y and angle for each part


class Slider(TypedDict):
    value: float
    unit: str
    min: float | None
    max: float | None
    slides: bool


class HullArc(TypedDict):
    centre: Coordinates
    start: Coordinates
    sweep: float


class Hull(TypedDict):
    """What a body collides with, in its axes and from its centre of mass. Solid lies left of each side and arc."""

    corners: list[tuple[Coordinates, float]]  # each with its radius
    sides: list[tuple[Coordinates, Coordinates]]
    arcs: list[HullArc]
    plane: bool


class Values(TypedDict):
    """The scene's fields with their expressions worked out."""

    bodies: dict[str, Data]
    elements: dict[str, Data]


class Mechanism(TypedDict):
    bodies: list[str]
    anchored: bool  # it is joined to the world, or to a body that is not free


class Arrangement(TypedDict):
    poses: dict[str, list[float]]  # of each body's centre, as it is then shown
    frames: dict[str, list[float]]  # the position and angle to draw it with
    travels: dict[str, float]  # by how much each joint's limits must be lowered
    start: dict[str, float]  # the new values of those measures that gave way


class Stage(Picture):
    assembled: dict[str, list[float]]  # the position and angle of each body that does not start as it is drawn
    mechanisms: list[Mechanism]
    freedom: list[str]
    hulls: dict[str, Hull]
    defaults: Data  # what the fields that are left out come to, laid out as the scene is
    swings: dict[str, str]  # for each body that hangs from a fixed point, the expression of its swing angle
    noise: dict[str, float]  # by SI unit, the size below which a value is only rounding error
    step: float
    start: float
    free: list[str]
    masses: dict[str, float]
    approximations: dict[str, list[str]]
    measures: list[str]
    values: Values
    parameters: dict[str, Slider]


class Loaded(TypedDict):
    stage: Stage
    problems: list[Problem]
    live: list[str]  # the parameters that can change during a run


class Energy(TypedDict):
    moving: float
    turning: float
    gravity: float
    total: float
    start: float  # the total at the start of the run
    work: float  # put in since then
    lost: float
    causes: dict[str, float]  # of that loss


class Reading(TypedDict):
    name: str
    of: str
    unit: str
    about: str
    value: float | None


class Surface(TypedDict):
    other: str
    static: float
    kinetic: float
    note: str


class InternalForces(TypedDict):
    start: Coordinates
    position: list[float]
    axial_force: list[float]
    shear_force: list[float]
    bending_moment: list[float]


class Snapshot(TypedDict):
    """All that is drawn of one instant."""

    time: float
    poses: list[float]
    cords: dict[str, Way]
    liquids: dict[str, Waterlines]
    broken: list[str]
    diagrams: list[FreeBody]
    motions: dict[str, tuple[Coordinates, Coordinates]]
    energy: Energy | None
    impacts: list[Impact]  # the latest, on the bodies that have diagrams


class Series(TypedDict):
    values: list[float | None]
    open: bool
    noise: NotRequired[float]
    unit: NotRequired[str]
    dimension: NotRequired[str]
    problem: NotRequired[str]


class Pause(TypedDict):
    """When the scene's condition for pausing first held."""

    time: float | None
    problem: NotRequired[str]


class Frame(Snapshot):
    end: float
    arrived: bool
    recorded: bool
    measures: list[Reading]
    measured: list[str]  # whose those are
    marks: list[float]  # the times just after impacts
    pause: Pause | None
    surfaces: list[Surface]
    internal: InternalForces | None  # along the bar that was asked about
    series: list[Series]
    warnings: list[str]
    fault: str | None
    refused: NotRequired[str]
    stage: NotRequired[Stage]


class CheckedRow(TypedDict):
    name: str
    unit: str
    value: float
    halved: float
    error: float
    digits: int | None  # none if the value is zero, as far as can be told
    throughout: NotRequired[int]
    unique: bool


class Report(TypedDict):
    time: float
    step: float
    warnings: list[str]
    sandbox: bool
    rows: list[CheckedRow]


class Working(TypedDict):
    """Of an analysis. Until it has its result, the browser asks it to `go_on`."""

    done: float
    result: Any


class Still(TypedDict):
    poses: list[float]
    cords: dict[str, Way]
    liquids: dict[str, Waterlines]
    broken: list[str]


class Rest(TypedDict):
    rest: Still
    state: Data
    notes: list[str]


class Mode(TypedDict):
    frequency: float
    ratio: float
    kind: Literal["oscillating", "overdamped", "free", "unstable"]
    movers: str
    moves: list[float]  # what is added to the poses at the end of a swing


class Modes(TypedDict):
    rest: Still
    modes: list[Mode]
    notes: list[str]


class FittedRow(TypedDict):
    name: str
    value: float | str
    text: str


class Fitted(TypedDict):
    rows: list[FittedRow]
    rms: str
    notes: list[str]


class Solved(TypedDict):
    values: list[float | str]
    nearest: int
    notes: list[str]


class Imported(TypedDict):
    scene: Scene
    picture: Picture
    notes: list[str]


class Exhibit(TypedDict):
    shelf: Literal["lessons", "benchmarks"]
    topic: str
    scene: Scene
    picture: Picture


class Verdict(TypedDict):
    """Of a benchmark that was run in the browser."""

    failures: int
    lines: list[str]
