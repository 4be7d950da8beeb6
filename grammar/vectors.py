"""How numba compiles `lanes.py`: lanes are LLVM's vectors, which it fits to whatever registers a processor has."""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.core.typing import templates
from numba.extending import lower_builtin, models, register_model, typeof_impl

from stijl.grammar import lanes
from stijl.grammar.lanes import LANES

BITS = ir.IntType(LANES)  # a mask, as one number
INT32 = ir.IntType(32)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"lanes({dtype})")


MASK, SHORTS, FLOATS = Vector(types.boolean), Vector(types.int16), Vector(types.float32)


class TrueLanes(types.SimpleIteratorType):  # type: ignore[misc]
    """It points to the bits that are left."""


TRUE_LANES = TrueLanes("true_lanes", types.intp)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.dtype).get_value_type(), LANES))


register_model(TrueLanes)(lambda manager, iterator: models.PrimitiveModel(manager, iterator, BITS.as_pointer()))
typeof_impl.register(lanes.ConstantLanes)(lambda values, _: Vector(from_dtype(values.dtype)))
lower_constant(Vector)(lambda context, _, vector, values: context.get_value_type(vector)(values.tolist()))


class Code:
    """The code of one call, as it is written. An argument is a pair of its value and its type."""

    def __init__(self, context: Any, builder: Any, result: Any) -> None:
        self.context, self.builder, self.result = context, builder, result

    def spread(self, argument: tuple[Any, Any], vector: Vector) -> Any:
        """A number, a mask or lanes, as lanes of this type."""
        (value, kind), wanted = argument, self.context.get_value_type(vector)
        if isinstance(kind, Vector):
            return value if kind == vector else self.builder.zext(value, wanted)
        number = self.context.cast(self.builder, value, kind, vector.dtype)
        return self.shuffled(self.builder.insert_element(wanted(None), number, INT32(0)), [0] * LANES)

    def shuffled(self, values: Any, order: Sequence[int]) -> Any:
        """A lane past the last is 0."""
        return self.builder.shuffle_vector(values, values.type(None), ir.VectorType(INT32, len(order))(order))

    def call(self, name: str, result: Any, *values: Any, **options: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), values, **options)

    def compare(self, sign: str, left: Any, right: Any) -> Any:
        is_whole = isinstance(getattr(left.type, "element", left.type), ir.IntType)
        return (
            self.builder.icmp_signed
            if is_whole
            else self.builder.fcmp_unordered
            if sign == "!="
            else self.builder.fcmp_ordered
        )(sign, left, right)

    def extreme(self, sign: str, left: Any, right: Any) -> Any:
        return self.builder.select(self.compare(sign, left, right), left, right)

    def clipped(self, index: Any, size: int) -> Any:
        return self.extreme("<", self.extreme(">", index, index.type(0)), index.type(size - 1))

    def count(self, what: str, bits: Any, *flags: Any) -> Any:
        return self.builder.zext(self.call(f"llvm.{what}.i{LANES}", BITS, bits, *flags), cgutils.intp_t)

    def address(self, array: tuple[Any, Any], index: Sequence[tuple[Any, Any]]) -> Any:
        """Of the lanes from an index on."""
        context, builder, (value, kind) = self.context, self.builder, array
        places = [context.cast(builder, *each, types.intp) for each in index]
        first = cgutils.get_item_pointer(
            context, builder, kind, context.make_array(kind)(context, builder, value), places
        )
        return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


def _compiles(function: Any, result_of: Callable[..., Any], *patterns: tuple[Any, ...]) -> Callable[..., None]:
    """Register the code of a function. Of numba's own functions, only calls that match the `patterns` are taken."""

    class Typing(templates.AbstractTemplate):  # type: ignore[misc]
        key = function

        def generic(self, kinds: Sequence[Any], _: Any) -> Any:
            is_ours = not patterns or any(isinstance(kind, Vector) for kind in kinds)
            return templates.signature(result_of(*kinds), *kinds) if is_ours else None

    def register(write: Callable[..., Any]) -> None:
        def lower(context: Any, builder: Any, signature: Any, values: Sequence[Any]) -> Any:
            return write(Code(context, builder, signature.return_type), *zip(values, signature.args, strict=True))

        templates.infer_global(function, types.Function(Typing))
        for pattern in patterns or [(types.VarArg(types.Any),)]:
            lower_builtin(function, *pattern)(lower)

    return register


def _common(*kinds: Any) -> Vector:
    """Numbers take the type of the lanes beside them, and masks count as whole numbers beside those."""
    widest = [kind for kind in kinds if isinstance(kind, Vector) and kind != MASK]
    return widest[0] if widest else MASK if all(kind in (MASK, types.boolean) for kind in kinds) else SHORTS


ONE = (Vector,)
TWO = [(Vector, Vector), *(pair for kind in (types.Number, types.Boolean) for pair in ((Vector, kind), (kind, Vector)))]


def _arithmetic(instruction: str, code: Code, *pair: Any) -> Any:
    prefix = "f" if isinstance(code.result.dtype, types.Float) else ""
    return getattr(code.builder, prefix + instruction)(*(code.spread(each, code.result) for each in pair))


def _comparison(sign: str, code: Code, *pair: Any) -> Any:
    return code.compare(sign, *(code.spread(each, _common(pair[0][1], pair[1][1])) for each in pair))


def _extreme(sign: str, code: Code, *pair: Any) -> Any:
    return code.extreme(sign, *(code.spread(each, code.result) for each in pair))


def _reduction(sign: str, code: Code, argument: Any) -> Any:
    values = argument[0]
    for half in (16, 8, 4, 2, 1):
        values = code.extreme(sign, values, code.shuffled(values, [lane ^ half for lane in range(LANES)]))
    return code.builder.extract_element(values, INT32(0))


_INSTRUCTIONS = {"add": "add", "sub": "sub", "mul": "mul", "floordiv": "sdiv", "and_": "and_", "or_": "or_"}
for _name, _instruction in {**_INSTRUCTIONS, "lshift": "shl", "rshift": "ashr"}.items():
    for _operator in (_name, f"i{_name.rstrip('_')}"):
        _compiles(getattr(operator, _operator), _common, *TWO)(functools.partial(_arithmetic, _instruction))
for _name, _sign in {"lt": "<", "le": "<=", "eq": "==", "ne": "!=", "ge": ">=", "gt": ">"}.items():
    _compiles(getattr(operator, _name), lambda *_: MASK, *TWO)(functools.partial(_comparison, _sign))
for _pairwise, _overall, _sign in ((np.minimum, np.min, "<"), (np.maximum, np.max, ">")):
    _compiles(_pairwise, _common, *TWO)(functools.partial(_extreme, _sign))
    _compiles(_overall, lambda vector: vector.dtype, ONE)(functools.partial(_reduction, _sign))


@_compiles(operator.invert, _common, ONE)
def _invert(code: Code, values: Any) -> Any:
    return code.builder.not_(values[0])


@_compiles(abs, _common, ONE)
def _absolute(code: Code, values: Any) -> Any:
    return code.extreme(">", values[0], code.builder.neg(values[0]))


@_compiles(operator.getitem, lambda vector, _: vector.dtype, (Vector, types.Integer))
def _one_lane(code: Code, values: Any, lane: Any) -> Any:
    return code.builder.extract_element(values[0], lane[0])


@_compiles(np.where, lambda _, *pair: _common(*pair), (Vector, types.Any, types.Any))
def _where(code: Code, mask: Any, *pair: Any) -> Any:
    return code.builder.select(mask[0], *(code.spread(each, code.result) for each in pair))


@_compiles(np.any, lambda _: types.boolean, ONE)
def _any(code: Code, mask: Any) -> Any:
    return code.compare("!=", code.builder.bitcast(mask[0], BITS), BITS(0))


@_compiles(np.count_nonzero, lambda _: types.intp, ONE)
def _count_nonzero(code: Code, mask: Any) -> Any:
    return code.count("ctpop", code.builder.bitcast(mask[0], BITS))


@_compiles(lanes.true_lanes, lambda _: TRUE_LANES)
def _true_lanes(code: Code, mask: Any) -> Any:
    return cgutils.alloca_once_value(code.builder, code.builder.bitcast(mask[0], BITS))


def _next_true_lane(context: Any, builder: Any, _: Any, values: Sequence[Any], result: Any) -> None:
    code, bits = Code(context, builder, types.intp), builder.load(values[0])
    result.set_valid(code.compare("!=", bits, BITS(0)))
    result.yield_(code.count("cttz", bits, cgutils.false_bit))
    builder.store(builder.and_(bits, builder.sub(bits, BITS(1))), values[0])


lower_builtin("iternext", TrueLanes)(iternext_impl(RefType.UNTRACKED)(_next_true_lane))


@_compiles(lanes.load, lambda array, *_: Vector(array.dtype))
def _load(code: Code, array: Any, *index: Any) -> Any:
    return code.builder.load(code.address(array, index), align=1)


@_compiles(lanes.store, lambda *_: types.none)
def _store(code: Code, values: Any, array: Any, *index: Any) -> Any:
    code.builder.store(values[0], code.address(array, index), align=1)
    return code.context.get_dummy_value()


@_compiles(lanes.whole, lambda _: SHORTS)
def _whole(code: Code, values: Any) -> Any:
    convert = code.builder.zext if values[1] == MASK else code.builder.fptosi
    return convert(values[0], code.context.get_value_type(SHORTS))


@_compiles(lanes.as_floats, lambda _: FLOATS)
def _as_floats(code: Code, upper_halves: Any) -> Any:
    halves = code.shuffled(upper_halves[0], [half for lane in range(LANES) for half in (LANES, lane)])
    return code.builder.bitcast(halves, code.context.get_value_type(FLOATS))


@_compiles(lanes.running_sum, _common)
def _running_sum(code: Code, argument: Any) -> Any:
    values = argument[0]
    for sources in lanes.SUMMING_STEPS:
        values = code.builder.fadd(values, code.shuffled(values, sources), flags=["nsz"])
    return values


@_compiles(lanes.look_up, lambda _, *index: SHORTS if any(isinstance(i, Vector) for i in index) else types.intp)
def _look_up(code: Code, table: Any, *index: Any) -> Any:
    """Plain numbers in the index move the start, and lanes give offsets from there, up to `reach`."""
    context, builder, shorts = code.context, code.builder, code.context.get_value_type(SHORTS)
    if isinstance(table[1], Vector):
        shape, data = (LANES,), cgutils.alloca_once_value(builder, table[0])
    else:
        shape, data = table[1].shape, context.make_array(table[1])(context, builder, table[0]).data
    start, offsets, reach = builder.bitcast(data, shorts.element.as_pointer()), shorts(0), 1
    for axis, (size, (value, kind)) in enumerate(zip(shape, index, strict=True)):
        stride = math.prod(shape[axis + 1 :])
        if isinstance(kind, Vector):
            steps = code.clipped(code.spread((value, kind), SHORTS), size)
            offsets, reach = builder.add(offsets, builder.mul(steps, shorts(stride))), reach + (size - 1) * stride
        else:
            steps = code.clipped(context.cast(builder, value, kind, types.intp), size)
            start = builder.gep(start, [builder.mul(steps, steps.type(stride))])
    if code.result != SHORTS:
        return builder.sext(builder.load(start), cgutils.intp_t)
    can_permute = "+avx512bw" in context.codegen().magic_tuple()[2]
    return _permuted(code, start, offsets, reach) if can_permute else _gathered(code, start, offsets)


def _permuted(code: Code, start: Any, offsets: Any, reach: int) -> Any:
    """One instruction picks from 32 entries for all the lanes."""
    builder, shorts, found = code.builder, offsets.type, offsets
    for first in range(0, reach, LANES):
        entries = builder.load(builder.bitcast(builder.gep(start, [INT32(first)]), shorts.as_pointer()), align=1)
        picked = code.call("llvm.x86.avx512.permvar.hi.512", shorts, entries, offsets)
        found = builder.select(code.compare(">=", offsets, shorts(first)), picked, found) if first else picked
    return found


def _gathered(code: Code, start: Any, offsets: Any) -> Any:
    builder, room = code.builder, cgutils.alloca_once_value(code.builder, offsets)
    with cgutils.for_range(builder, INT32(LANES)) as loop:
        lane = builder.gep(builder.bitcast(room, start.type), [loop.index])
        builder.store(builder.load(builder.gep(start, [builder.load(lane)])), lane)
    return builder.load(room)
