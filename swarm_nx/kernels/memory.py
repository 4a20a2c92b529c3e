"""Ask for memory before it is needed, so that the waits of many nodes overlap."""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        place = context.cast(builder, arguments[1], index, numba.intp)
        if array.ndim == 2:
            place = builder.mul(place, builder.extract_value(view.shape, 1))
        address = builder.bitcast(builder.gep(view.data, [place]), cgutils.voidptr_t)
        number = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])  # data, to be kept
        return context.get_dummy_value()

    return numba.void(array, index), generate


# Start to load an entry or a row of a contiguous array. An index out of bounds does no harm.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
