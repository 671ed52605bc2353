"""Machine operations that Numba has no spelling for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

VECTOR = 64  # bytes. LLVM splits this into whatever vectors the processor has.
_WORD = ir.IntType(64)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, array: int, pointee: Any) -> Any:
    """A pointer into the argument numbered ``array``, at the index that the next argument gives."""
    data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
    return builder.bitcast(builder.gep(data, [arguments[array + 1]]), pointee.as_pointer())


def _spread(builder: Any, value: Any, vector: Any) -> Any:
    first = builder.insert_element(vector(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))


@intrinsic  # type: ignore[untyped-decorator]
def load_word(_: Any, array: Any, index: Any) -> Any:
    """The eight bytes from ``array[index]`` on, as a uint64. They need no alignment but must all exist."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, 0, _WORD), align=1)

    return types.uint64(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def store_word(_: Any, array: Any, index: Any, word: Any) -> Any:
    """The reverse of ``load_word``."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments, 0, _WORD), align=1)
        return context.get_dummy_value()

    return types.void(array, types.intp, types.uint64), generate


@intrinsic  # type: ignore[untyped-decorator]
def copy(_: Any, source: Any, start: Any, stop: Any, target: Any, at: Any) -> Any:
    """Copy ``source[start:stop]`` to ``target[at:]``, and up to 32 bytes more, so that a word takes a single step."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        step = ir.VectorType(ir.IntType(8), 32)
        read, written = (_address(context, builder, signature, arguments, i, step) for i in (0, 3))
        steps = builder.add(builder.lshr(builder.sub(arguments[2], arguments[1]), _WORD(5)), _WORD(1))
        with cgutils.for_range(builder, steps) as loop:
            value = builder.load(builder.gep(read, [loop.index]), align=1)
            builder.store(value, builder.gep(written, [loop.index]), align=1)
        return context.get_dummy_value()

    return types.void(source, types.intp, types.intp, target, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring ``array[index]`` into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte_pointer, int32 = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte_pointer], kind)
        address = _address(context, builder, signature, arguments, 0, ir.IntType(8))
        builder.call(function, [address, int32(0), int32(3), int32(1)])  # a read, of data, into every level
        return context.get_dummy_value()

    return types.void(array, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_: Any, high: Any, low: Any, left: Any, right: Any) -> Any:
    """A number of 128 bits plus the product of two uint64, as its upper and lower halves."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        wide = ir.IntType(128)
        high, low, left, right = (builder.zext(argument, wide) for argument in arguments)
        total = builder.add(builder.or_(builder.shl(high, wide(64)), low), builder.mul(left, right))
        halves = [builder.trunc(half, _WORD) for half in (builder.lshr(total, wide(64)), total)]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(types.uint64, 2)(*[types.uint64] * 4), generate


@intrinsic  # type: ignore[untyped-decorator]
def between(_: Any, array: Any, index: Any, low: Any, high: Any) -> Any:
    """A uint64 whose bit ``i`` is ``low <= array[index + i] <= high``. All ``VECTOR`` bytes must exist."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, (low, high) = ir.VectorType(ir.IntType(8), VECTOR), arguments[2:]
        values = builder.load(_address(context, builder, signature, arguments, 0, vector), align=1)
        above, width = builder.sub(values, _spread(builder, low, vector)), builder.sub(high, low)
        inside = builder.icmp_unsigned("<=", above, _spread(builder, width, vector))
        return builder.bitcast(inside, _WORD)

    return types.uint64(array, types.intp, types.uint8, types.uint8), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowest_bit(_: Any, bits: Any) -> Any:
    """The position of the lowest bit that is set in a uint64; 64 if none is."""
    return types.int64(types.uint64), lambda _, builder, __, arguments: builder.cttz(*arguments, ir.IntType(1)(0))


@intrinsic  # type: ignore[untyped-decorator]
def count_bits(_: Any, bits: Any) -> Any:
    """How many bits of a uint64 are set."""
    return types.int64(types.uint64), lambda _, builder, __, arguments: builder.ctpop(*arguments)


@intrinsic  # type: ignore[untyped-decorator]
def low_bits(_: Any, count: Any) -> Any:
    """A uint64 with its lowest ``count`` bits set, or all if there are not so many. ``count`` is not negative."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        some = builder.not_(builder.shl(_WORD(-1), *arguments))
        return builder.select(builder.icmp_signed("<", *arguments, _WORD(64)), some, _WORD(-1))

    return types.uint64(types.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def call_address(_: Any, function: Any, pointer: Any) -> Any:
    """Call a C function from a pointer to an int32. A kernel that named it through ctypes could not be cached."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte_pointer = ir.IntType(8).as_pointer()
        callee = builder.inttoptr(arguments[0], ir.FunctionType(ir.IntType(32), [byte_pointer]).as_pointer())
        return builder.call(callee, [builder.inttoptr(arguments[1], byte_pointer)])

    return types.int32(types.intp, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def list_bits(_: Any, bits: Any, base: Any, places: Any, count: Any) -> Any:
    """Append ``base`` plus the position of each set bit to the ``count`` of int64 ``places``; return the new count.

    A table gives the positions in each byte, so there is no branch. Up to eight more places are overwritten.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits, base, _, count = arguments
        row, wide = ir.VectorType(ir.IntType(8), 8), ir.VectorType(_WORD, 8)
        rows = [row(sorted(range(8), key=lambda bit: not byte >> bit & 1)) for byte in range(256)]
        table = context.insert_unique_const(builder.module, "bit_positions", ir.ArrayType(row, 256)(rows))
        for shift in map(_WORD, range(0, 64, 8)):
            byte = builder.and_(builder.lshr(bits, shift), _WORD(0xFF))
            positions = builder.zext(builder.load(builder.gep(table, [_WORD(0), byte])), wide)
            found = builder.add(positions, _spread(builder, builder.add(base, shift), wide))
            builder.store(found, _address(context, builder, signature, [*arguments[:3], count], 2, wide), align=8)
            count = builder.add(count, builder.ctpop(byte))
        return count

    return types.int64(types.uint64, types.int64, places, types.int64), generate
