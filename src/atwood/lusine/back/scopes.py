"""Where a register has to be declared."""

from atwood.lusine import ir


def unscoped(block: ir.Block) -> set[ir.Variable]:
    """The registers that are read where no assignment in the same or an enclosing block came before.

    Any other can be declared where it is first assigned. A sweep counts only for what it takes from outside itself.
    """
    found: set[ir.Variable] = set()

    def visit(statements: ir.Block, visible: set[ir.Variable]) -> None:
        declared = set()
        for statement in statements:
            found.update(variable for variable in ir.reads(statement) if variable not in visible)
            if isinstance(statement, ir.Assign | ir.Load) and statement.target not in visible:
                visible.add(statement.target)
                declared.add(statement.target)
            if isinstance(statement, ir.Sweep):
                found.update(taken_by(statement) - visible)
            else:
                for inner in ir.inner_blocks(statement):
                    visit(inner, visible)
        visible -= declared

    visit(block, set())
    return found


def taken_by(sweep: ir.Sweep) -> set[ir.Variable]:
    """The registers that a sweep reads from the code around it."""
    own = {each.target for each in ir.walk(sweep.body) if isinstance(each, ir.Assign | ir.Load)}
    return unscoped(sweep.body) - own - {ir.INTERIOR, *ir.AXES}
