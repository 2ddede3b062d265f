"""Importing this runs a small scene once, so that all which is set up on first use is ready for every worker."""

import gc
import json

from atwood.studio.messages import answer
from atwood.studio.methods import engine_methods

SCENE = {"format": 1, "bodies": {"ball": {"shape": {"kind": "circle", "radius": "2 * 1 cm"}, "mass": "1 kg"}}}
FRAME = {"time": 0.01, "watch": {"texts": ["ball.y"]}, "look": {"diagrams": ["ball"]}}

methods = engine_methods()
answer(methods, f"load {json.dumps({'scene': SCENE})}")
answer(methods, f"frame {json.dumps(FRAME)}")
gc.freeze()  # or each fork's collector would touch, and so copy, all the memory that they share
