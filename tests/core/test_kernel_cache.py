import os
import shutil
from pathlib import Path

import pytest

from swarm_nx.kernels import cache
from tests.support import python

KERNEL = """
from kernels.cache import compile_cached
{imports}

@compile_cached
def {name}():
    return {value}
"""
ASK = "from kernels.caller import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


def write_kernel(folder, file, name, value, imports=""):
    (folder / "kernels" / file).write_text(KERNEL.format(name=name, value=value, imports=imports))


@pytest.fixture
def ask(tmp_path):
    """Prints a kernel's answer in a new process, and whether it came from the cache."""
    (tmp_path / "kernels").mkdir()
    shutil.copy(cache.__file__, tmp_path / "kernels")
    write_kernel(tmp_path, "caller.py", "answer", "amount()", "from kernels.callee import amount")
    write_kernel(tmp_path, "callee.py", "amount", 1)

    def run(before="", **places):
        places.setdefault("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
        return python(f"{before}\n{ASK}", cwd=tmp_path, env=os.environ | places)

    return run


def test_editing_a_callee_invalidates_its_callers_and_no_others(ask, tmp_path):
    assert ask() == "1 0"
    write_kernel(tmp_path, "other.py", "unrelated", 5)
    assert ask() == "1 1"
    write_kernel(tmp_path, "callee.py", "amount", 22)
    assert ask() == "22 0"


def test_kernels_run_where_no_cache_can_be_written(ask, tmp_path):
    # A file where each folder should be stops even the superuser.
    blocker = Path(tmp_path, "kernels", "__pycache__")
    blocker.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocker))
    assert ask(**places) == "1 0"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_an_emptied_file_is_compiled_anew_and_then_cached_again(ask, tmp_path, suffix):
    ask()
    next(tmp_path.rglob(f"caller.*.{suffix}")).write_bytes(b"")
    assert [ask(), ask()] == ["1 0", "1 1"]


def test_kernels_run_on_a_full_disk(ask):
    pytest.importorskip("resource")
    assert ask("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))") == "1 0"


def test_the_cache_serves_after_numba_renames_its_private_method(ask):
    rename = """from numba.core.caching import Cache
Cache.load_overload = Cache._load_overload
del Cache._load_overload"""
    assert [ask(rename), ask(rename)] == ["1 0", "1 1"]
