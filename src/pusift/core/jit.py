"""Just-in-time compilation of kernels. This is the only module that imports Numba.

It relies on private API, which tests/core/test_jit.py checks: `numba.core.cgutils`,
`numba.core.registry.cpu_target`, the option `_nrt`, `Dispatcher.py_func`, and the use of
`__qualname__` in the names of cache files.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, is_jitted

from pusift.core.hashing import digest_buffers

F = TypeVar("F", bound=Callable[..., Any])


def compile_kernel(function: F) -> F:
    """Compile `function` on its first call, without the GIL and with an on-disk cache.

    The cache is next to the source, or in the user's cache directory if that is read-only.
    """
    # Numba invalidates its cache only when the function's own file changes. A digest in the
    # function's name extends that to the files of the compiled functions that it calls.
    callees = [value for value in function.__globals__.values() if is_jitted(value)]
    files = sorted({__file__, *(callee.py_func.__code__.co_filename for callee in callees)})
    function.__qualname__ += "_" + digest_buffers(Path(file).read_bytes() for file in files)[:8]
    try:
        return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))
    except RuntimeError:  # no cache directory is writable, as in some containers
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))


def compile_inline(function: F) -> F:
    """Compile `function` for inlining into kernels. It has no reference counts and cannot allocate.

    Import the result by name, so that `compile_kernel` finds it among the module's globals.
    """
    options: dict[str, Any] = {"forceinline": True, "_nrt": False}
    return cast(F, numba.njit(function, **options))


def _define_prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        start = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(start, [arguments[1]]), cgutils.voidptr_t)
        read_access, high_locality, data_cache = map(cgutils.int32_t, (0, 3, 1))
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch", [address.type], function_type)
        builder.call(prefetch, [address, read_access, high_locality, data_cache])

    return types.void(array, index), generate_code


prefetch_element = cast(Callable[[Any, Any], None], intrinsic(_define_prefetch))
"""In a kernel, `prefetch_element(array, i)` prefetches `array[i]`. `i` may be out of bounds."""


@cache
def initialize_numba() -> None:
    """Load the registries that Numba would otherwise load at the first call of a kernel."""
    numba.core.registry.cpu_target.target_context.refresh()
