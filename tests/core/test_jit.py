"""The kernel cache, and the private Numba API on which `pusift.core.jit` relies."""

import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest

from pusift.core.jit import compile_inline, prefetch_element
from pusift.core.paths import PACKAGE

PROGRAM = """
from pusift.core.jit import compile_kernel

@compile_kernel
def scale_value(x):
    return 2 * x

print(scale_value(21), sum(scale_value.stats.cache_hits.values()))
"""


@pytest.mark.slow
@pytest.mark.parametrize(("user_cache", "hit_count"), [("cache", 1), ("__pycache__", 0)])
def test_read_only_install_uses_user_cache_directory_if_writable(tmp_path, user_cache, hit_count):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "__pycache__").touch()  # a file blocks the directory, even for root
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / user_cache), "NUMBA_CACHE_DIR": ""}

    def start_program():
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    processes = [start_program() for _ in range(3)]
    assert [process.communicate()[0].split()[0] for process in processes] == ["42"] * 3
    assert start_program().communicate()[0] == f"42 {hit_count}\n"


@pytest.mark.slow
def test_changing_a_callee_in_another_file_invalidates_the_cache(tmp_path):
    program = PROGRAM.replace("2 * x", "multiply(x)")
    (tmp_path / "program.py").write_text(f"from callee import multiply\n{program}")
    for factor, expected in (2, "42 0"), (2, "42 1"), (10, "210 0"):
        (tmp_path / "callee.py").write_text(
            "from pusift.core.jit import compile_inline\n"
            f"multiply = compile_inline(lambda x: {factor} * x)"
        )
        output = subprocess.check_output([sys.executable, tmp_path / "program.py"], text=True)
        assert output.strip() == expected


def test_only_the_jit_module_imports_numba():
    pattern = re.compile(r"^\s*(from|import) (numba|llvmlite)\b|\.py_func\b", re.MULTILINE)
    paths = [path for path in PACKAGE.rglob("*.py") if pattern.search(path.read_text("utf-8"))]
    assert paths == [PACKAGE / "core" / "jit.py"]


def test_dispatcher_exposes_the_source_file_through_py_func():
    assert compile_inline(lambda x: x).py_func.__code__.co_filename == __file__


def test_compile_inline_forces_inlining_and_disables_the_numba_runtime():
    get_first = compile_inline(lambda array: array[0])
    assert get_first(np.ones(1)) == 1
    assert "alwaysinline" in get_first.inspect_llvm(get_first.signatures[0])
    with pytest.raises(numba.NumbaError, match="NRT"):
        compile_inline(lambda size: [size])(1)


def test_prefetch_element_emits_the_llvm_intrinsic_and_accepts_any_index():
    kernel = numba.njit(lambda array, index: prefetch_element(array, index))
    kernel(np.ones(1), 10**6)
    assert "llvm.prefetch" in kernel.inspect_llvm(kernel.signatures[0])


@pytest.mark.slow
def test_initialize_numba_loads_the_lazily_imported_implementations():
    code = (
        "import sys; from pusift.core.jit import initialize_numba\n"
        "before = set(sys.modules); initialize_numba(); print(*set(sys.modules) - before)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert any(module.startswith("numba.np.") for module in modules)
