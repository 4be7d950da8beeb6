import os
import subprocess
import sys
import threading

from stijl.grammar.kernel import in_threads

CALLER = """
import logging
logging.basicConfig(level="INFO")
from stijl.grammar.kernel import kernel, runner
from callee import step

@kernel
def twice(number):
    return step(step(number))

print(runner(twice)(0))
"""
CALLEE = (
    "from stijl.grammar.kernel import kernel\nSTEP = {}\n@kernel\ndef step(number):\n    return number + STEP\n"
).format


def run_caller(folder, cache):
    (folder / "caller.py").exists() or (folder / "caller.py").write_text(CALLER)
    environment = os.environ | {"STIJL_CACHE": str(cache)}
    done = subprocess.run([sys.executable, "-B", "caller.py"], cwd=folder, env=environment, capture_output=True)
    return int(done.stdout), b"Compiling" in done.stderr


def test_the_cache_is_used_until_a_constant_in_another_file_changes(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE(1))
    assert [run_caller(tmp_path, tmp_path / "cache") for _ in range(2)] == [(2, True), (2, False)]
    (tmp_path / "callee.py").write_text(CALLEE(5))
    assert run_caller(tmp_path, tmp_path / "cache") == (10, False)  # it compiles again, and says so only once
    assert len(list((tmp_path / "cache").rglob("*.nbc"))) == 2


def test_a_modest_job_is_compiled_only_once_that_has_been_done_before(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE(1))

    def is_compiled():
        (tmp_path / "caller.py").write_text(
            CALLER.replace("print(runner(twice)(0))", "print(int(hasattr(runner(twice, 100), 'py_func')))")
        )
        answer = run_caller(tmp_path, tmp_path / "cache")[0]
        (tmp_path / "caller.py").unlink()
        return answer

    assert not is_compiled()
    run_caller(tmp_path, tmp_path / "cache")
    assert is_compiled()


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE(1))
    assert run_caller(tmp_path, tmp_path / "callee.py" / "cache") == (2, True)


def test_threads_keep_the_order_and_stay_close_to_the_reader():
    started, left = [], threading.Event()
    results = in_threads(lambda item: started.append(item) or -item, range(1000), jobs=3, on_leaving=left.set)
    assert [next(results) for _ in range(5)] == [0, -1, -2, -3, -4]
    results.close()
    assert len(started) <= 8 and left.is_set()
