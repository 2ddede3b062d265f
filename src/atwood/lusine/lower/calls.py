"""Calls: finding the function, binding its arguments, and writing its body in place."""

from collections import ChainMap
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from atwood.base.errors import InputError, nearest
from atwood.base.spans import quote
from atwood.lusine import ir, shapes
from atwood.lusine.front import syntax
from atwood.lusine.front.errors import LusineError, suggest
from atwood.lusine.front.parse_program import parse_program
from atwood.lusine.front.source import Source
from atwood.lusine.lower import aggregates, expressions, functions, lattices, statements
from atwood.lusine.lower.context import Abandoned, Context, Frame, Function, Module, is_inferred
from atwood.lusine.lower.values import NOTHING, SMALL, Field, Place, Reference, Value
from atwood.lusine.shapes import Shape

LIBRARY = Path(__file__).parents[1] / "library"
_PUBLIC = ("integrator", "lattice", "random")  # `maths` is reached through the built-in functions
_ELSEWHERE = {"ln": "log", "neighbor": "neighbour", "lerp": "mix", "len": "size", "norm": "length", "fabs": "abs"}


@cache
def _library_module(name: str) -> Module:
    module = Module(Source.read(LIBRARY / f"{name}.lusine"), f"lusine.{name}", is_library=True)
    parsed = parse_program(module.source.text)
    assert parsed.items and not parsed.problems, module.source.refusal(parsed.problems)
    module.functions = {
        item.name.dotted: Function(module, item) for item in parsed.items if isinstance(item, syntax.Function)
    }
    return module


def public_library() -> dict[str, Function]:
    functions = (function for name in _PUBLIC for function in _library_module(name).functions.values())
    return {f"{each.module.namespace}.{each.name}": each for each in functions if not each.name.startswith("_")}


def _find(c: Context, dotted: str) -> Function | None:
    module = c.frame.module
    namespace, _, name = dotted.rpartition(".")
    if namespace in ("", module.namespace) and name in module.functions:
        return module.functions[name]
    if namespace in (f"lusine.{each}" for each in _PUBLIC) and not name.startswith("_"):
        return _library_module(namespace.removeprefix("lusine.")).functions.get(name)
    return None


def is_function(c: Context, dotted: str) -> bool:
    return _find(c, dotted) is not None or dotted in functions.table()


def call(c: Context, node: syntax.Call) -> Reference:
    """A program's own functions and structs come before the built-in ones, so a later release may add to those."""
    name, module = node.function.dotted, c.frame.module
    if function := _find(c, name):
        return _call(c, function, node)
    if name in module.structs:
        return aggregates.construct(c, aggregates.struct_named(c, name), node.arguments)
    if module.is_library and name.startswith("lusine.machine."):
        return functions.machine(c, name.rpartition(".")[2], node.arguments)
    if name not in functions.table():
        with c.at(node.function.span):
            raise c.unknown(name, _unknown_function(c, name))
    builtin, least, most = functions.table()[name]
    if not least <= len(node.arguments) <= most:
        wanted = f"{least} to {most} arguments" if most > least else f"{least} argument{'s' * (least > 1)}"
        remedy = (
            f'for a whole lattice or array write "{name}imum(...)"' if name in ("min", "max") else "change the call"
        )
        raise InputError(f"{name} takes {wanted}, not {len(node.arguments)}; {remedy}")
    return builtin(c, node.arguments)


def _unknown_function(c: Context, name: str) -> str:
    if name in c.frame.names:
        return f'{quote(name)} is not a function; to multiply by it, put "*" before the "("'
    full_names = {function.name: full for full, function in public_library().items()}
    last = name.rpartition(".")[2]
    meant = _ELSEWHERE.get(name) or nearest(last, [*c.frame.module.functions, *functions.table(), *full_names])
    own = meant in c.frame.module.functions
    return f"unknown function {quote(name)}; {suggest(meant if own else full_names.get(meant or '', meant))}"


def bind(
    c: Context, whose: str, names: Sequence[str], arguments: Sequence[syntax.Expression]
) -> dict[str, syntax.Expression]:
    """The argument for each name that has one, in the order written."""
    bound: dict[str, syntax.Expression] = {}
    labelled = False
    for position, argument in enumerate(arguments):
        with c.at(argument.span):
            last = argument.dotted.rpartition(".")[2] if isinstance(argument, syntax.Name) else None
            last = argument.name if isinstance(argument, syntax.Member) else last
            if isinstance(argument, syntax.Labelled):
                name, labelled = argument.label.dotted, True
                if name not in names:
                    meant = nearest(name, names)
                    remedy = suggest(meant) if meant else f"it takes {', '.join(names) or 'nothing'}"
                    raise c.refusal(f"{whose} has no {quote(name)}; {remedy}", argument.label.span)
            elif last is not None and last in names:
                name = last
            elif labelled:
                raise InputError('this argument follows a named one; name it too, as in "name = value"')
            elif position < len(names):
                name = names[position]
            else:
                raise InputError(f"{whose} takes only {', '.join(names) or 'empty parentheses'}; remove this argument")
            if name in bound:
                raise InputError(
                    f'"{name}" is given twice, as {quote(c.text(bound[name]))} and as {quote(c.text(argument))}; '
                    'say which argument is which, as in "name = value"'
                )
        bound[name] = argument.value if isinstance(argument, syntax.Labelled) else argument
    return bound


def parameter_shapes(c: Context, function: Function) -> dict[str, Shape | None]:
    found: dict[str, Shape | None] = {}
    with c.inside(c.at_top_level(function.module)):
        for written, name in function.node.parameters:
            with c.carrying_on(written.span):
                found[c.claim(name, found)] = None if is_inferred(written) else aggregates.shape_of(c, written)
    if len(found) < len(function.node.parameters):
        raise Abandoned
    return found


def _call(c: Context, function: Function, node: syntax.Call) -> Reference:
    wanted = parameter_shapes(c, function)
    bound = bind(c, function.name, list(wanted), node.arguments)
    if missing := [f'"{name}"' for name in wanted if name not in bound]:
        raise InputError(f"{function.name} also needs {', '.join(missing)}; add {'them' if missing[1:] else 'it'}")
    arguments: dict[str, Reference] = {}
    for name, argument in bound.items():
        with c.carrying_on(argument.span):
            shape = wanted[name]
            given = expressions.typed(c, argument, shape, f'"{name}"') if shape else expressions.reference(c, argument)
            arguments[name] = _passed(c, function, name, given)
    if len(arguments) < len(bound):
        raise Abandoned
    return inline(c, function, arguments)


def _passed(c: Context, function: Function, name: str, given: Reference) -> Reference:
    """Arguments are passed by value. A lattice's member or a large array is copied only if the callee could tell."""
    if name in function.assigned:
        return statements.variable(c, lattices.settled(c, given))
    if isinstance(given, Field) and given.at is None:
        return given
    if isinstance(given, Place) and given.shape.words > SMALL and given.owner not in _changed_by(function):
        return given
    return expressions.kept(c, lattices.settled(c, given))


def _changed_by(function: Function) -> set[str]:
    known = function.module.functions
    reached, pending = {function}, [function]
    while pending:
        pending += (fresh := {known[name] for name in pending.pop().called if name in known} - reached)
        reached |= fresh
    return {name for each in reached for name in each.assigned}


def maths(c: Context, name: str, arguments: Sequence[ir.Expression]) -> ir.Expression:
    """A function of `lusine.maths`. They are long, so each is written out only once, unless it folds away."""
    if all(isinstance(argument, ir.Constant) for argument in arguments):
        return _maths_inline(c, name, arguments)
    subroutine = _subroutine(name, len(arguments))
    c.subroutines[subroutine.name] = subroutine
    return c.code.held(ir.Operation(subroutine.name, tuple(arguments)))


@cache
def _subroutine(name: str, arity: int) -> ir.Subroutine:
    c = Context(_library_module("maths").source, [])
    parameters = tuple(c.code.variable(ir.Kind.FLOAT) for _ in range(arity))
    result = _maths_inline(c, name, parameters)
    assert all(isinstance(statement, ir.Assign) for statement in c.code.block)
    return ir.Subroutine(f"maths_{name}", parameters, tuple(c.code.block), result)


def _maths_inline(c: Context, name: str, arguments: Sequence[ir.Expression]) -> ir.Expression:
    function = _library_module("maths").functions[name]
    pairs = zip(function.node.parameters, arguments, strict=True)
    result = inline(c, function, {parameter.dotted: Value(shapes.FLOAT, (part,)) for (_, parameter), part in pairs})
    assert isinstance(result, Value)
    return result.parts[0]


def inline(c: Context, function: Function, arguments: dict[str, Reference]) -> Reference:
    if any(frame.function is function for frame in c.frames):
        raise InputError(f'"{function.name}" would call itself, which a GPU cannot do; write it with a loop')
    c.used.add(function)
    c.code.spend()
    module, node = function.module, function.node
    names: ChainMap[str, Reference | None] = ChainMap(dict(arguments), module.names)
    frame = Frame(module, names, function, function.assigned, module.is_library or function.is_generic)
    # Within a call, what looks certain to fail may be guarded by an earlier return.
    try:
        with c.inside(frame), c.code.into(c.code.block, dead=len(c.frames) > 2):
            return _body(c, frame, node)
    except LusineError as error:
        where = "" if module.is_library else f" at line {module.source.line(error.span)}"
        reason = error.reason if c.frame.module.is_library else f"in {function.name}{where}, {error.reason}"
        raise InputError(reason) from None


def _body(c: Context, frame: Frame, node: syntax.Function) -> Reference:
    declared = False
    with c.carrying_on(node.result.span):
        if not is_inferred(node.result):
            void = isinstance(node.result, syntax.TypeName) and node.result.name == "void"
            frame.result_shape = shapes.VOID if void else aggregates.shape_of(c, node.result)
        declared = True
    if not declared:
        raise Abandoned
    falls_off = statements.function_body(c, node.body)
    if frame.result_shape is shapes.VOID:
        return NOTHING
    with c.carrying_on(node.name.span):
        if falls_off and not c.hides(node.span):
            raise InputError(f'"{node.name.dotted}" can end without a value; add a "return", or make it void')
    if frame.result is not None:
        return frame.result
    if frame.result_shape is None:
        raise Abandoned
    return c.local(frame.result_shape)  # its every return was refused, but the caller can still be checked
