import os
import shutil
from pathlib import Path

from swarm_nx.kernels import jit
from tests.support import python

CALLER = """
from jit import kernel
from callee import amount

@kernel
def answer():
    return amount()
"""
CALLEE = "from jit import kernel\n@kernel\ndef amount():\n    return {}\n"
ASK = "from caller import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


def test_editing_a_callee_invalidates_its_callers(tmp_path):
    shutil.copy(jit.__file__, tmp_path)
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(1))
    assert [python(ASK, cwd=tmp_path) for _ in range(2)] == ["1 0", "1 1"]
    (tmp_path / "callee.py").write_text(CALLEE.format(22))
    assert python(ASK, cwd=tmp_path) == "22 0"


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    shutil.copy(jit.__file__, tmp_path)
    (tmp_path / "caller.py").write_text(CALLER)
    (tmp_path / "callee.py").write_text(CALLEE.format(3))
    # A file where each folder should be stops even the superuser.
    blocker = Path(tmp_path, "__pycache__")
    blocker.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocker))
    assert python(ASK, cwd=tmp_path, env=os.environ | places) == "3 0"
