"""The scene file, format 1."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from atwood.base.errors import InputError
from atwood.kinds import AnyElement
from atwood.kinds.body import Body
from atwood.kinds.material import Material, Pairing
from atwood.scene.limits import MOST_MEMBERS, check_count
from atwood.scene.lookups import MOST_TABLES, Lookup
from atwood.scene.variables import MOST_VARIABLES, AnyVariable
from atwood.schema.declared import Declared
from atwood.schema.fields import About, FreeForm, Measure, Number, Pair, Quantity, listed, number, pair, shown
from atwood.schema.spelling import ANY_CASE, BY_NAME, Name
from atwood.schema.values import EXTREME

FORMAT = 1
FINEST_TOLERANCE = 1e-15


class Mode(NamedTuple):
    step: float
    substeps: int
    tolerance: float
    sleep: bool
    restful: float  # the speed, in a body's sizes each second, below which it may sleep


MODES = {"research": Mode(1 / 240, 5, 1e-10, False, 1e-7), "sandbox": Mode(1 / 60, 1, 1e-7, True, 1e-4)}

Plain = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-EXTREME, le=EXTREME)]
PlainPair = Annotated[tuple[Plain, Plain], BeforeValidator(pair)]


class Parameter(Declared):
    """A named value that expressions use. A bare value stands for `{"value": ...}`."""

    value: Annotated[Number, About("Its value, which sets its unit too, and may use other parameters.")]
    min: Annotated[Number | None, About("The least value that it may be given.")] = None
    max: Annotated[Number | None, About("The greatest value that it may be given.")] = None
    uncertainty: Annotated[Number | None, About("One standard deviation of its value, for `propagate`.")] = None


class BareParameter(Parameter):
    def _as_data(self) -> Any:
        return self.value


def as_parameter(given: object) -> object:
    return given if isinstance(given, Mapping | Parameter) else BareParameter(value=number(given))


AnyParameter = Annotated[Parameter, BeforeValidator(as_parameter, json_schema_input_type=Number | Parameter)]


class World(Declared):
    """The surroundings of all the bodies, and the settings of the engine."""

    gravity: Annotated[Pair, Quantity("The acceleration of free fall.", "m/s2")] = (0, -9.81)
    mode: Annotated[
        Literal["research", "sandbox"],
        ANY_CASE,
        About("`research` puts accuracy first. `sandbox` puts speed first, for crowds of bodies."),
    ] = "research"
    step: Annotated[
        Number | None,
        Quantity("The time that one step takes. Default: 1/240 s, or 1/60 s in sandbox mode.", "s", least=1e-30),
    ] = None
    substeps: Annotated[
        Number | None,
        Quantity(
            "Equal parts of a step. If given, no interval is longer than one. Default: 5, or 1 in sandbox mode.",
            least=1,
            most=1e6,
        ),
    ] = None
    tolerance: Annotated[
        Number | None,
        Quantity(
            "The error that a step may make, as a share of the motion. Default: 1e-10, or 1e-7 in sandbox mode.",
            least=FINEST_TOLERANCE,
            most=1,
        ),
    ] = None
    impact_duration: Annotated[
        Number, Quantity("Impacts take no time, but a joint breaks as if they took this long.", "s", above=0)
    ] = 0.001
    air_density: Annotated[
        Number, Quantity("The density of the air, which acts only through `drag` elements.", "kg/m3", least=0)
    ] = 0
    wind: Annotated[Pair, Quantity("The velocity of the air.", "m/s")] = (0, 0)
    gravitational_constant: Annotated[
        Number, Quantity("The G with which all bodies that have mass attract each other.", "N*m2/kg2", least=0)
    ] = 0
    electric_field: Annotated[Pair, Quantity("A uniform electric field, which acts on every charge.", "V/m")] = (0, 0)
    magnetic_field: Annotated[Number, Quantity("A uniform magnetic field, which points out of the page.", "T")] = 0
    coulomb_constant: Annotated[
        Number, Quantity("The k in the force between charges. With 0, they feel only the fields.", "N*m2/C2", least=0)
    ] = 8.9875517862e9
    sleep: Annotated[
        StrictBool | None,
        About("If true, bodies that have come to rest are not stepped. Default: true in sandbox mode."),
    ] = None

    measures: ClassVar[Mapping[str, Measure]] = {
        "energy": Measure("J", "The sum of the kinetic and the potential energy."),
        "kinetic_energy": Measure(
            "J", "The kinetic energy of free bodies, ropes, heavy cables and a liquid's added mass."
        ),
        "potential_energy": Measure(
            "J",
            "The energy in weight, springs, cables, ropes, pools, gravitation and charges. That of weight and of the "
            "electric field is zero at the origin.",
        ),
        "px": Measure("kg*m/s", "The free bodies' momentum to the right."),
        "py": Measure("kg*m/s", "The free bodies' momentum upwards."),
        "angular_momentum": Measure(
            "kg*m2/s", "The free bodies' angular momentum about the origin, counter-clockwise."
        ),
        "x": Measure("m", "The x of the free bodies' centre of mass."),
        "y": Measure("m", "The y of the free bodies' centre of mass."),
        "power": Measure("W", "The rate at which `work` is put in."),
        "work": Measure("J", "The work of all motors, forces, torques and driven bodies since the start."),
        "dissipated": Measure("J", "The energy lost since the start. It is the sum of the seven losses below."),
        "lost_to_friction": Measure("J", "The energy lost in sliding and rolling contacts, and in joints."),
        "lost_to_impacts": Measure("J", "The energy lost in collisions, and at joints' limits."),
        "lost_to_dampers": Measure("J", "The energy lost in the damping of springs, pins and ropes."),
        "lost_to_drag": Measure("J", "The energy lost to the air and to pools, less what a wind has given."),
        "lost_to_cables": Measure("J", "The energy lost as cables snap taut, slip, damp or break."),
        "lost_to_breaks": Measure("J", "The energy that springs held when they let go."),
        "lost_otherwise": Measure("J", "The energy lost in approximate steps, which cannot tell the cause."),
    }


class BodyState(Declared):
    centre: PlainPair
    angle: Plain
    velocity: PlainPair
    spin: Plain


class Bend(Declared):
    """A stop of a cable, a drum's tie, or a shape that the cable has caught on."""

    body: Name
    corner: Annotated[int | None, Field(strict=True, ge=0), About("Of a shape that it has caught on.")] = None
    sense: Annotated[Literal[-1, 0, 1], About("1 if the cable turns left round it; 0 for a point.")] = 0
    lifted: StrictBool = False
    wrap: Plain = 0.0
    slack: Annotated[Plain, About("From here to the next that holds the cable.")] = 0.0


class ElementState(Declared):
    broken: StrictBool = False
    off: Annotated[StrictBool, About("It has been released, or is switched off.")] = False
    held: Annotated[
        list[tuple[Plain, Plain, Plain]], About("Where each of its constraints took hold when it was switched on.")
    ] = Field(default=[])
    parted: Annotated[list[Annotated[int, Field(strict=True, ge=0)]], About("A rope's broken joints.")] = Field(
        default=[]
    )
    pieces: Annotated[list[BodyState], About("The motion of its own parts, such as a rope's links.")] = Field(
        default=[]
    )
    laid: Annotated[list[tuple[Plain, Plain]], About("Where a rope's joints started, if it was laid taut.")] = Field(
        default=[]
    )
    route: Annotated[list[Bend], About("A cable's, from its first end.")] = Field(default=[])
    drawn: Annotated[
        dict[str, tuple[Plain, Plain, Plain]],
        BY_NAME,
        About("If it was added during the run: the x, y and angle that its bodies had then."),
    ] = Field(default={})
    zero: Annotated[Plain, About("Where its motor counts from, if `start` moved that.")] = 0.0


class State(Declared):
    """How far a saved simulation had got."""

    time: Annotated[Plain, Field(ge=0)]
    parameters: Annotated[dict[str, Number], BY_NAME, About("Those that were set.")] = Field(default={})
    bodies: Annotated[dict[str, BodyState], BY_NAME]
    elements: Annotated[dict[str, ElementState], BY_NAME] = Field(default={})
    assembled: Annotated[
        dict[str, tuple[Plain, Plain, Plain]], BY_NAME, About("The x, y and angle that assembly gave these bodies.")
    ] = Field(default={})
    variables: Annotated[dict[str, Plain], BY_NAME, About("The value of each state.")] = Field(default={})
    asked: Annotated[list[str], About("The measures whose summaries it follows.")] = Field(default=[])
    summaries: Annotated[dict[str, list[float | None]], About("How far each of those has got.")] = Field(default={})
    unedited: Annotated[StrictBool, About("Nothing was set, added or removed on the way.")] = False
    warnings: Annotated[dict[str, str], About("Where it had given up accuracy, by kind.")] = Field(default={})
    solver: Annotated[
        FreeForm, About("What the same version needs to go on bit for bit. Other versions go on without it.")
    ] = None


class Document(Declared):
    """An atwood scene: bodies, and the elements that join and load them."""

    json_schema: Annotated[str | None, Field(alias="$schema"), About("Where an editor finds this schema.")] = None
    format: Annotated[Literal[1], About("The version of this format: 1.")]
    title: Annotated[str, About("A name for the scene.")] = ""
    description: Annotated[str, About("What it shows.")] = ""
    parameters: Annotated[dict[str, AnyParameter], BY_NAME, About("Values or parameter objects, by name.")] = Field(
        default={}
    )
    variables: Annotated[dict[str, AnyVariable], BY_NAME, About("Expressions or variable objects, by name.")] = Field(
        default={}
    )
    tables: Annotated[dict[str, Lookup], BY_NAME, About("Functions that are given by points, by name.")] = Field(
        default={}
    )
    world: Annotated[World, About("Gravity, the air and the step.")] = Field(default_factory=World)
    materials: Annotated[dict[str, Material], BY_NAME, About("Materials of your own, by name.")] = Field(default={})
    pairs: Annotated[
        Sequence[Pairing], listed(MOST_MEMBERS), About("The friction and bounce between particular bodies.")
    ] = ()
    bodies: Annotated[dict[str, Body], BY_NAME, About("The bodies, by name.")] = Field(default={})
    elements: Annotated[dict[str, AnyElement], BY_NAME, About("The elements, by name.")] = Field(default={})
    start: Annotated[
        dict[str, Number], BY_NAME, About('Where a mechanism starts, such as `{"crank.angle": "30 deg"}`.')
    ] = Field(default={})
    state: Annotated[State | None, About("The moment that a saved simulation goes on from.")] = None

    @model_validator(mode="before")
    @classmethod
    def _check_whole(cls, data: Any) -> Any:
        """What would make it pointless to look at the fields."""
        if not isinstance(data, Mapping):
            return data
        version = data.get("format")
        if isinstance(version, bool):
            raise InputError(f"format: {shown(version)} does not fit; give {FORMAT}")
        if isinstance(version, int | float) and version > FORMAT:
            raise InputError(
                f"format: {shown(version)} is newer than this atwood's {FORMAT}; upgrade atwood to open it"
            )
        for group in ("parameters", "materials", "bodies", "elements", "start"):
            if isinstance(members := data.get(group), Mapping):
                check_count(group, len(members), MOST_MEMBERS)
        for group, most in (("variables", MOST_VARIABLES), ("tables", MOST_TABLES)):
            if isinstance(members := data.get(group), Mapping):
                check_count(group, len(members), most)
        return data
