"""Word and vector operations on byte arrays, as portable LLVM.

A mask is a uint64 whose bit k describes the byte at `at + k`. Loads and stores are unaligned and
little-endian. They check their bounds when Numba does (NUMBA_BOUNDSCHECK=1).
"""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, register_model

WIDTH = 64
ONE = np.uint64(1)
NONE = np.uint64(0)
# Indexing with an unsigned number spares Numba's test for a negative index.
unsigned: Any = np.uint64
signed: Any = np.int64

_I8, _I32, _I64, _I128 = (ir.IntType(bits) for bits in (8, 32, 64, 128))
_VECTOR = ir.VectorType(_I8, WIDTH)
# How many numbers `fill_counting` stores.
COUNTING = 16


class _VectorType(types.Type):
    """WIDTH bytes in a variable, which the compiler can keep in registers."""


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_vector = _VectorType("wikigraph.vector")


class _Code:
    """The arguments of an intrinsic, and shorthands for the instructions that they all need."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.context, self.builder, self.types, self.args = context, builder, signature.args, args

    def number(self, position: int) -> Any:
        return self.context.cast(self.builder, self.args[position], self.types[position], types.int64)

    def text(self, position: int) -> bytes:
        return self.types[position].literal_value.encode("latin-1")

    def pointer(self, position: int, kind: Any, size: int, offset: int = 0) -> Any:
        """The address of `size` bytes in the array argument at `position`, at the index that follows it."""
        array = self.context.make_array(self.types[position])(self.context, self.builder, self.args[position])
        index = self.builder.add(self.number(position + 1), _I64(offset))
        if size and self.context.enable_boundscheck:
            for edge in (index, self.builder.add(index, _I64(size - 1))):
                cgutils.do_boundscheck(self.context, self.builder, edge, array.nitems)
        return self.builder.bitcast(self.builder.gep(array.data, [index]), kind.as_pointer())

    def load(self, position: int, kind: Any = _VECTOR, size: int = WIDTH, offset: int = 0) -> Any:
        return self.builder.load(self.pointer(position, kind, size, offset), align=1)

    def store(self, position: int, value: Any, size: int = WIDTH) -> None:
        self.builder.store(value, self.pointer(position, value.type, size), align=1)

    def splat(self, number: Any) -> Any:
        return self.spread(_I8(number) if isinstance(number, int) else self.builder.trunc(number, _I8), WIDTH)

    def spread(self, value: Any, lanes: int) -> Any:
        single = self.builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _I32(0))
        return self.builder.shuffle_vector(single, single, ir.VectorType(_I32, lanes)(None))

    def mask(self, operator: str, left: Any, right: Any) -> Any:
        return self.builder.bitcast(self.builder.icmp_unsigned(operator, left, right), _I64)


def _operation(returns: Any, arity: int) -> Callable[[Callable[[_Code], Any]], Any]:
    """Make a function that kernels can call of one that emits its instructions."""

    def decorate(emit: Callable[[_Code], Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            result = emit(_Code(context, builder, signature, args))
            return context.get_dummy_value() if result is None else result

        def typed(*given: Any) -> Any:
            if any(isinstance(each, types.UnicodeType) for each in given):
                return None  # Strings must be literals.
            return returns(*(t if isinstance(t, types.StringLiteral) else types.unliteral(t) for t in given)), generate

        # Numba reads the number of arguments from the function's signature.
        typer = [
            lambda _, a: typed(a),
            lambda _, a, b: typed(a, b),
            lambda _, a, b, c: typed(a, b, c),
            lambda _, a, b, c, d: typed(a, b, c, d),
        ][arity - 1]
        typer.__name__, typer.__doc__ = emit.__name__, emit.__doc__
        return intrinsic(prefer_literal=True)(typer)

    return decorate


@_operation(types.uint64, 3)
def mask_any(code: _Code) -> Any:
    """(data, at, "chars"): the bytes that are one of chars."""
    vector = code.load(0)
    return reduce(code.builder.or_, (code.mask("==", vector, code.splat(byte)) for byte in code.text(2)))


@_operation(types.uint64, 3)
def mask_text(code: _Code) -> Any:
    """(data, at, "text"): the places where text starts."""
    matches = (code.mask("==", code.load(0, offset=k), code.splat(byte)) for k, byte in enumerate(code.text(2)))
    return reduce(code.builder.and_, matches)


@_operation(types.uint64, 3)
def mask_equal(code: _Code) -> Any:
    """(data, at, byte)"""
    return code.mask("==", code.load(0), code.splat(code.number(2)))


@_operation(types.uint64, 3)
def mask_from(code: _Code) -> Any:
    """(data, at, byte): the bytes that are at least byte."""
    return code.mask(">=", code.load(0), code.splat(code.number(2)))


@_operation(types.uint64, 4)
def mask_different(code: _Code) -> Any:
    """(data, at, other, other_at)"""
    return code.mask("!=", code.load(0), code.load(2))


@_operation(types.uint64, 1)
def mask_first(code: _Code) -> Any:
    """(count): the first count bytes, which may be more than WIDTH, but not negative."""
    builder, count = code.builder, code.number(0)
    few = builder.sub(builder.shl(_I64(1), builder.and_(count, _I64(WIDTH - 1))), _I64(1))
    return builder.select(builder.icmp_signed("<", count, _I64(WIDTH)), few, _I64(-1))


@_operation(types.int64, 1)
def first_set(code: _Code) -> Any:
    """(mask): the number of its lowest bit; WIDTH if it is empty."""
    return code.builder.cttz(code.args[0], ir.IntType(1)(0))


@_operation(types.int64, 1)
def count_set(code: _Code) -> Any:
    """(mask): how many bits it has."""
    return code.builder.ctpop(code.args[0])


@_operation(types.boolean, 3)
def starts_with(code: _Code) -> Any:
    """(data, at, "text")"""
    text = code.text(2)
    kind = ir.IntType(8 * len(text))
    return code.builder.icmp_unsigned("==", code.load(0, kind, len(text)), kind(int.from_bytes(text, "little")))


@_operation(types.boolean, 2)
def is_any(code: _Code) -> Any:
    """(number, "chars"): whether it is the code of one of chars."""
    return reduce(code.builder.or_, (code.builder.icmp_signed("==", code.number(0), _I64(c)) for c in code.text(1)))


@_operation(types.uint64, 2)
def load64(code: _Code) -> Any:
    """(data, at)"""
    return code.load(0, _I64, 8)


@_operation(types.int64, 2)
def load32(code: _Code) -> Any:
    """(data, at)"""
    return code.builder.zext(code.load(0, _I32, 4), _I64)


@_operation(types.void, 3)
def store32(code: _Code) -> None:
    """(data, at, number)"""
    code.store(0, code.builder.trunc(code.number(2), _I32), 4)


@_operation(types.uint64, 1)
def swap_bytes(code: _Code) -> Any:
    """(word): the same bytes in reverse order."""
    return code.builder.bswap(code.args[0])


@_operation(types.uint64, 2)
def mix(code: _Code) -> Any:
    """(word, word): the two halves of their 128-bit product, xor-ed."""
    builder = code.builder
    product = builder.mul(builder.zext(code.args[0], _I128), builder.zext(code.args[1], _I128))
    return builder.xor(builder.trunc(product, _I64), builder.trunc(builder.lshr(product, _I128(64)), _I64))


@_operation(types.void, 4)
def copy_vector(code: _Code) -> None:
    """(data, at, out, out_at)"""
    code.store(2, code.load(0))


@_operation(types.void, 4)
def copy_vector_lowered(code: _Code) -> None:
    """(data, at, out, out_at): copy, turning A-Z into a-z."""
    builder, vector = code.builder, code.load(0)
    is_upper = builder.icmp_unsigned("<", builder.sub(vector, code.splat(ord("A"))), code.splat(26))
    code.store(2, builder.select(is_upper, builder.or_(vector, code.splat(0x20)), vector))


@_operation(types.void, 3)
def fill_vector(code: _Code) -> None:
    """(out, at, byte)"""
    code.store(0, code.splat(code.number(2)))


@_operation(types.void, 4)
def fill_counting(code: _Code) -> None:
    """(out, at, first, step): store COUNTING 32-bit numbers, each `step` more than the one before."""
    builder, kind = code.builder, ir.VectorType(_I32, COUNTING)
    first, step = (code.spread(builder.trunc(code.number(k), _I32), COUNTING) for k in (2, 3))
    code.store(0, builder.add(first, builder.mul(step, kind(list(range(COUNTING))))), COUNTING)


@_operation(_vector, 2)
def load_vector(code: _Code) -> Any:
    """(data, at)"""
    return code.load(0)


@_operation(types.void, 3)
def store_vector(code: _Code) -> None:
    """(out, at, vector)"""
    code.store(0, code.args[2])


@_operation(_vector, 3)
def shifted_in(code: _Code) -> Any:
    """(vector, count, byte): its first count bytes, up to WIDTH, have moved one place up behind byte. The last of
    them is lost."""
    builder, vector = code.builder, code.args[0]
    lanes = ir.VectorType(_I32, WIDTH)([WIDTH, *range(WIDTH - 1)])
    shifted = builder.shuffle_vector(vector, code.splat(code.number(2)), lanes)
    moved = builder.icmp_signed("<", _VECTOR(list(range(WIDTH))), code.splat(code.number(1)))
    return builder.select(moved, shifted, vector)


@_operation(types.void, 2)
def prefetch(code: _Code) -> None:
    """(array, index): a hint, harmless at any index."""
    address = code.pointer(0, _I8, 0)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
    function = code.builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    code.builder.call(function, [address, _I32(0), _I32(3), _I32(1)])
