"""Types as they are written, and the making of vectors, arrays and structs."""

from collections.abc import Sequence

from atwood.base.errors import InputError, nearest
from atwood.base.spans import quote
from atwood.base.units import parse_unit
from atwood.lusine import shapes
from atwood.lusine.front import syntax
from atwood.lusine.front.errors import suggest
from atwood.lusine.front.types import Type
from atwood.lusine.ir import Constant, Expression, Kind
from atwood.lusine.lower import calls, expressions
from atwood.lusine.lower.context import INFERRED, Abandoned, Context
from atwood.lusine.lower.values import SMALL, Datum, Place, Value, components, converted, inside, load, store
from atwood.lusine.shapes import Array, Scalar, Shape, Struct, Vector

_SCALARS = {"float": shapes.FLOAT, "int": shapes.INT, "bool": shapes.BOOL}
_ELSEWHERE = {
    **dict.fromkeys(("double", "f32", "real"), "float"),
    **dict.fromkeys(("uint", "i32", "u32", "long", "integer"), "int"),
    **{name: f"vector<float, {n}>" for n in "234" for name in (f"vec{n}", f"vec{n}f", f"float{n}")},
}
_EXAMPLES = {"lattice": "lattice<cell, 2> plate(size = 64);", "table": "output table<lusine.widget> panels = { ... };"}
_MOST_NESTING = 16


def shape_of(c: Context, node: syntax.TypeName | syntax.Struct) -> Shape:
    with c.at(node.span):
        c.limit_depth()
        if isinstance(node, syntax.Struct):
            return _struct(c, node)
        if node.unit:
            unit = parse_unit(node.unit)
            quantity = Type(unit.dimension, cycles=unit.hertz != 0 and unit.angle == 0, angular=unit.angle > 0)
            return Scalar(Kind.FLOAT, quantity, node.unit)
        if node.name in ("vector", "array") and (node.item or node.name not in c.frame.module.structs):
            return _sequence(c, node)
        if node.name in _EXAMPLES and node.item:
            raise InputError(
                f'a {node.name} stands alone, outside any function; declare it as in "{_EXAMPLES[node.name]}"'
            )
        shape = _SCALARS.get(node.name) or struct_named(c, node.name)
        if node.item:
            raise InputError(f'"{node.name}" takes nothing in "<>"; only a float has a unit')
        return shape


def struct_named(c: Context, name: str) -> Struct:
    structs = c.frame.module.structs
    if name not in structs:
        meant = _ELSEWHERE.get(name) or nearest(name, [*structs, *_SCALARS, "vector", "array"])
        remedy = suggest(meant) if meant else "give float, int, bool, a vector, an array, or a struct declared above"
        raise c.unknown(name, f"{quote(name)} is not a type that a value can have here; {remedy}")
    if (struct := structs[name]) is None:
        raise Abandoned
    return struct


def _sequence(c: Context, node: syntax.TypeName) -> Shape:
    if node.item is None or node.count is None:
        raise InputError(f'give its items\' type and their number, as in "{node.name}<float<m>, 2>"')
    item, length = shape_of(c, node.item), int(expressions.known(c, node.count, shapes.INT, "the number of items"))
    if length < 1:
        raise InputError(f"it would have {length} items; give it at least 1")
    if node.name == "array":
        return _shallow(Array(item, length))
    if not isinstance(item, Scalar) or length > SMALL:
        raise InputError(f"a vector holds up to {SMALL} numbers or conditions; use an array for anything else")
    return Vector(item, length)


def _shallow(shape: Shape) -> Shape:
    if shapes.nesting(shape) > _MOST_NESTING:
        raise InputError(f"its arrays and structs are nested more than {_MOST_NESTING} deep; flatten them")
    return shape


def _struct(c: Context, node: syntax.Struct) -> Struct:
    if c.frame.function or len(c.frames) > 1:
        raise InputError("a struct cannot be declared here; declare it outside any function, with a name")
    structs = c.module.structs
    struct = Struct(c.claim(node.name, [*structs, *_SCALARS, *INFERRED, "void"]) if node.name else "")
    refused = False
    for declaration in node.members:
        before = len(struct.members)
        with c.carrying_on(declaration.span):
            if declaration.modifier:
                raise InputError(f'a member cannot be "{declaration.modifier}"; put that before the whole global')
            shape = shape_of(c, declaration.type)
            for each in declaration.declarators:
                name, default = c.claim(each.name, struct.members), None
                with c.carrying_on(each.name.span), c.trial():
                    if each.value:
                        expressions.typed(c, each.value, shape, f'"{name}"')
                        default = each.value
                struct.add(name, shape, default)
        refused |= len(struct.members) - before < len(declaration.declarators)
    if refused or not struct.members:
        c.lost_names |= {each.name.dotted for member in node.members for each in member.declarators}
    if struct.name:
        structs[struct.name] = struct if struct.members else None
    if not struct.members:
        raise Abandoned if refused or c.hides(node.span) else InputError("the struct is empty; give it a member")
    _shallow(struct)
    return struct


def braces(c: Context, node: syntax.Braces, wanted: Shape | None) -> Datum:
    shape = shape_of(c, node.type) if node.type else wanted
    if shape is None:
        raise InputError(
            "nothing says what type this list makes; "
            'name it, as in "vector(1 m, 2 m)", "array<int, 2>(1, 2)" or "ball { ... }"'
        )
    return construct(c, shape, node.arguments)


def record(arguments: Sequence[syntax.Expression]) -> Sequence[syntax.Expression]:
    """`{ { name = value } }` is the same as `{ name = value }`."""
    match arguments:
        case [syntax.Braces(type=None, arguments=inner)] if all(isinstance(each, syntax.Labelled) for each in inner):
            return inner
    return arguments


def construct(c: Context, shape: Shape, arguments: Sequence[syntax.Expression]) -> Datum:
    if not arguments:
        return default(c, shape)
    match shape:
        case Scalar():
            raise InputError(
                f"braces make a vector, an array or a struct, but {shapes.describe(shape)} is needed; remove them"
            )
        case Vector(item, length):
            given = [part for node in arguments for part in components(expressions.value(c, node))]
            _need_count(shape, len(given) if len(given) > 1 else length)  # one number fills a vector
            pieces = [converted(c.code, each, item, each.text, "a component") for each in given] * (
                length // len(given)
            )
        case Array(item):
            _need_count(shape, len(arguments))
            pieces = [expressions.typed(c, node, item, "an item") for node in arguments]
        case Struct(members=members):
            first = next(iter(members.values())).shape
            inner = record(arguments)
            nested = isinstance(first, Struct) and not all(_label(each) in members for each in inner)
            bound = calls.bind(c, str(shape), list(members), arguments if nested else inner)
            made = {name: expressions.typed(c, node, members[name].shape, f'"{name}"') for name, node in bound.items()}
            pieces = [made.get(name) or _member_default(c, member) for name, member in members.items()]
    if shape.words <= SMALL or all(isinstance(piece, Value) and piece.is_constant for piece in pieces):
        return Value(shape, tuple(part for piece in pieces for part in load(c.code, piece).parts))
    whole, offset = c.local(shape), 0
    for piece in pieces:
        store(c.code, inside(c.code, whole, piece.shape, offset), piece)
        offset += piece.shape.words
    return whole


def _label(node: syntax.Expression) -> str:
    return node.label.dotted if isinstance(node, syntax.Labelled) else ""


def _need_count(shape: Vector | Array, count: int) -> None:
    if count != shape.length:
        raise InputError(f"{shapes.describe(shape)} has {shape.length} items, not {count}; give it that many")


def _member_default(c: Context, member: shapes.Member) -> Datum:
    if member.default is None:
        return default(c, member.shape)
    with c.inside(c.at_top_level(c.module)):
        return expressions.typed(c, member.default, member.shape, "the member")


def default(c: Context, shape: Shape) -> Datum:
    """Zero, but for the members that have a default."""
    if shape.words > SMALL:
        place = c.local(shape)
        fill(c, place)
        return place
    if shapes.starts_at_zero(shape):
        return Value(shape, tuple(Constant(0, kind) for kind in shapes.kinds(shape)))
    if isinstance(shape, Struct):
        pieces = [_member_default(c, member) for member in shape.members.values()]
    else:
        assert isinstance(shape, Array)
        pieces = [default(c, shape.item) for _ in range(shape.length)]
    return Value(shape, tuple(part for piece in pieces for part in load(c.code, piece).parts))


def fill(c: Context, place: Place) -> None:
    """Give the place its default."""
    code, shape = c.code, place.shape
    if shape.words <= SMALL:
        store(code, place, default(c, shape))
    elif isinstance(shape, Array):

        def fill_item(index: Expression) -> None:
            fill(c, inside(code, place, shape.item, code.op("mul", index, shape.item.words)))

        code.repeat(shape.length, fill_item)
    else:
        for member in shapes.members_of(shape).values():
            part = inside(code, place, member.shape, member.offset)
            if member.default is None:
                fill(c, part)
            else:
                store(code, part, _member_default(c, member))
