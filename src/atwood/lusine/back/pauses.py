"""Lets code pause and go on later.

It pauses when it has used its fuel, a unit for each turn of a loop. So no call is long, whatever the program's loops:
Ctrl-C works, a page stays alive, and a driver has no long loop to cut short. On a GPU it also pauses at each sweep, for
the host to run that as a dispatch.

The pauses are numbered in order from 1, and the register `at` is 0 while the code runs. To resume, `at` is set to the
pause's number, and all before that pause is skipped. To pause, it is set beyond every number, and all after is skipped.
"""

import math
from itertools import groupby

from atwood.lusine import ir
from atwood.lusine.back.sweeps import SOUND
from atwood.lusine.ir import Assign, Block, Break, If, Kind, Loop, Memory, Store, Sweep, integer
from atwood.lusine.model import WAITING
from atwood.lusine.primitives import apply

WORKGROUP = 128
LEAVING = 1 << 24
AT, FUEL = ir.Variable("at", Kind.INT), ir.Variable("fuel", Kind.INT)
_RUNNING = apply("eq", AT, integer(0))


class Pauses:
    def __init__(self, parallel: bool) -> None:
        self.parallel = parallel
        self.count = 0
        self.sweeps: list[Sweep] = []  # those that it pauses at

    def within(self, statement: ir.Statement) -> bool:
        if isinstance(statement, If):
            return any(map(self.within, (*statement.then, *statement.otherwise)))
        return isinstance(statement, Loop) or (self.parallel and isinstance(statement, Sweep))

    def block(self, block: Block) -> Block:
        code: list[ir.Statement] = []
        for pausing, run in groupby(block, self.within):
            if pausing:
                code += (part for statement in run for part in self._statement(statement))
            else:
                code.append(If(_RUNNING, ir.rewrite(tuple(run), _charged)))
        return tuple(code)

    def _statement(self, statement: ir.Statement) -> Block:
        if isinstance(statement, If):  # its condition is a register that its branches leave alone
            branches = (statement.condition, statement.then), (apply("not", statement.condition), statement.otherwise)
            return tuple(self._branch(condition, block) for condition, block in branches if block)
        self.count += 1
        leave, resuming = Assign(AT, integer(LEAVING + self.count)), apply("eq", AT, integer(self.count))
        arrive = Assign(AT, integer(0))
        if isinstance(statement, Sweep):
            first = 3 * len(self.sweeps)
            self.sweeps.append(statement)
            groups = -(-math.prod(statement.size) // WORKGROUP), 1, 1
            launch = (Store(Memory.LAUNCH, integer(first + axis), integer(size)) for axis, size in enumerate(groups))
            wait = Store(Memory.STATE, integer(WAITING), integer(len(self.sweeps)))
            landed = If(resuming, (Store(Memory.LAUNCH, integer(first), integer(0)), arrive))
            return (If(_RUNNING, (*launch, wait, leave), (landed,)),)
        assert isinstance(statement, Loop)
        spent = apply("or", apply("lt", FUEL, integer(0)), apply("not", SOUND))
        turn = If(_RUNNING, (_spend(1), If(spent, (leave,))), (If(resuming, (arrive,)),))
        body = self.block(statement.body)
        return (Loop((If(apply("gt", AT, integer(self.count)), (Break(),)), turn, *body)),)

    def _branch(self, condition: ir.Expression, block: Block) -> If:
        body = self.block(block)
        return If(apply("and", apply("le", AT, integer(self.count)), condition), body)


def _spend(fuel: int) -> Assign:
    return Assign(FUEL, apply("max", apply("sub", FUEL, integer(fuel)), integer(-1)))


def _charged(statement: ir.Statement) -> Block:
    return (_spend(math.prod(statement.size) // 4), statement) if isinstance(statement, Sweep) else (statement,)
