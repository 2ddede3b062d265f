"""The names that `atwood` offers. Whatever is listed here must keep working."""

from atwood.analysis.equilibrium import Equilibrium, equilibrium
from atwood.analysis.estimates import Estimate
from atwood.analysis.fit import Fit, fit
from atwood.analysis.linearise import LinearModel, linearise
from atwood.analysis.modes import Modes, modes
from atwood.analysis.optimise import Optimum, optimise
from atwood.analysis.propagate import Propagation, propagate
from atwood.analysis.solve import Root, solve
from atwood.base.errors import AccuracyWarning, AtwoodError, InputError, SimulationError
from atwood.importing.reading import Imported, import_file
from atwood.kinds.body import Body, Motion
from atwood.kinds.curve import Path, Side
from atwood.kinds.elements.belt import Belt
from atwood.kinds.elements.cable import Cable
from atwood.kinds.elements.drag import Drag
from atwood.kinds.elements.force import Force
from atwood.kinds.elements.gears import Gears
from atwood.kinds.elements.pin import Pin, PinMotor
from atwood.kinds.elements.point import Point
from atwood.kinds.elements.pool import Pool
from atwood.kinds.elements.rack import Rack
from atwood.kinds.elements.rod import Rod
from atwood.kinds.elements.rope import Rope
from atwood.kinds.elements.section import Section
from atwood.kinds.elements.slider import Slider, SliderMotor
from atwood.kinds.elements.slot import Slot
from atwood.kinds.elements.spring import Spring
from atwood.kinds.elements.torque import Torque
from atwood.kinds.elements.weld import Weld
from atwood.kinds.material import Material, Pairing
from atwood.kinds.shapes.box import Box
from atwood.kinds.shapes.cam import Cam
from atwood.kinds.shapes.capsule import Capsule
from atwood.kinds.shapes.circle import Circle
from atwood.kinds.shapes.compound import Compound, Piece
from atwood.kinds.shapes.curve import Curve
from atwood.kinds.shapes.ellipse import Ellipse
from atwood.kinds.shapes.plane import Plane
from atwood.kinds.shapes.polygon import Hole, Polygon
from atwood.kinds.shapes.ring import Ring
from atwood.kinds.stop import Stop
from atwood.lusine.run.program import Program
from atwood.scene.assembly.mobility import Mobility, Redundancy
from atwood.scene.document import Parameter, World
from atwood.scene.lookups import Lookup
from atwood.scene.scene import Scene, load
from atwood.scene.variables import Reset, Variable
from atwood.simulation.contacts import Contact
from atwood.simulation.free_bodies import AppliedForce, FreeBody
from atwood.simulation.impacts import Impact
from atwood.simulation.internal_forces import InternalForces
from atwood.simulation.run import Run, simulate
from atwood.simulation.simulation import Simulation
from atwood.sweeps.result import Sweep
from atwood.sweeps.sweep import sweep
from atwood.tables.reading import Table, read_table

__all__ = [
    "AccuracyWarning", "AppliedForce", "AtwoodError", "Belt", "Body", "Box", "Cable", "Cam", "Capsule", "Circle",
    "Compound", "Contact", "Curve", "Drag", "Ellipse", "Equilibrium", "Estimate", "Fit", "Force", "FreeBody", "Gears",
    "Hole", "Impact", "Imported", "InputError", "InternalForces", "LinearModel", "Lookup", "Material", "Mobility",
    "Modes", "Motion", "Optimum", "Pairing", "Parameter", "Path", "Piece", "Pin", "PinMotor", "Plane", "Point",
    "Polygon", "Pool", "Program", "Propagation", "Rack", "Redundancy", "Reset", "Ring", "Rod", "Root", "Rope", "Run",
    "Scene", "Section", "Side", "Simulation", "SimulationError", "Slider", "SliderMotor", "Slot", "Spring", "Stop",
    "Sweep", "Table", "Torque", "Variable", "Weld", "World", "equilibrium", "fit", "import_file", "linearise", "load",
    "modes", "optimise", "propagate", "read_table", "simulate", "solve", "sweep",
]  # fmt: skip
