"""A sum of products in vector registers, which numba makes only under `fastmath`.

The order of the additions is written out here, so the result is the same on every processor.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from swarm_nx.kernels.jit import Floats

LANES = 4
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)


def _generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    arrays = (context.make_array(signature.args[i])(context, builder, arguments[i]) for i in (0, 1))
    starts = [builder.bitcast(array.data, _VECTOR.as_pointer()) for array in arrays]
    sums = cgutils.alloca_once_value(builder, ir.Constant(_VECTOR, [0.0] * LANES))
    with cgutils.for_range(builder, arguments[2]) as loop:
        left, right = (builder.load(builder.gep(start, [loop.index]), align=8) for start in starts)
        builder.store(builder.fadd(builder.load(sums), builder.fmul(left, right)), sums)
    a, b, c, d = (builder.extract_element(builder.load(sums), ir.IntType(32)(i)) for i in range(4))
    return builder.fadd(builder.fadd(a, c), builder.fadd(b, d))


def _typed(typing_context: Any, left: Any, right: Any, count: Any) -> Any:
    if left.layout == right.layout == "C" and left.dtype == right.dtype == numba.float64:
        return numba.float64(left, right, numba.int64), _generate
    return None


# Over the first `count` times LANES entries of two contiguous arrays.
lane_products: Callable[[Floats, Floats, int], float] = intrinsic(_typed)
