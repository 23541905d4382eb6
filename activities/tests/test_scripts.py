"""What a script is given and may give back, in the real sandbox."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from activities import scripts
from activities.engine import TurnFailed
from activities.scripts import run_script
from codeexec.limits import Limits

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def failure(source):
    with pytest.raises(TurnFailed) as raised:
        run_script(source, {}, "")
    assert "script" not in raised.value.notice
    return raised.value.detail


def test_the_answer_arrives_three_ways_and_is_not_stored():
    answer = 'naïve "🙂"\n\\'
    outcome = run_script("script_result = {'a': [user_input, user_response, metadata['user_response']]}", {}, answer)
    assert (outcome.result, outcome.metadata) == ({"a": [answer] * 3}, {})


def test_functions_and_comprehensions_see_top_level_names():
    source = "import math\nk = 2\ndef f(n): return math.factorial(n) * k\nmetadata['f'] = [f(n) + k for n in (1, 3)]"
    assert run_script(source, {}, "").metadata == {"f": [4, 14]}


def test_edits_in_place_are_kept_without_touching_the_callers_copy():
    before = {"bag": ["rope"], "gone": 1, "big": 10**30}
    outcome = run_script("metadata['bag'].append('key'); del metadata['gone']; metadata = None", before, "")
    assert (outcome.metadata, outcome.result) == ({"bag": ["rope", "key"], "big": 10**30}, None)
    assert before["bag"] == ["rope"]


def test_tuples_and_numpy_values_become_json():
    source = """
import numpy as np
script_result = {"t": (1, (2,)), "grid": np.eye(2, dtype=int), np.int64(7): [np.float32(0.5), np.True_, np.str_("a")]}
"""
    assert run_script(source, {}, "").result == {"t": [1, [2]], "grid": [[1, 0], [0, 1]], "7": [0.5, True, "a"]}


def test_printing_does_not_disturb_the_result():
    outcome = run_script("import os; print('{', end=''); os.write(1, b'\\xff'); script_result = {'a': 1}", {}, "")
    assert (outcome.result, outcome.printed) == ({"a": 1}, "{\ufffd")


def test_long_printing_keeps_its_start_and_end():
    printed = run_script("for n in range(9000): print(n)", {}, "").printed
    assert printed.startswith("0\n") and printed.endswith("8999\n") and len(printed) < scripts.MAX_PRINTED + 10


@pytest.mark.parametrize("leave", ["import sys; sys.exit()", "exit(0)", "quit()"])
def test_a_script_may_leave_early(leave):
    assert run_script(f"script_result = {{'a': 1}}\n{leave}\nscript_result = None", {}, "").result == {"a": 1}


@pytest.mark.parametrize(
    ("source", "detail"),
    [
        ("def f():\n    return 1 / 0\nf()", "line 2: ZeroDivisionError: division by zero\n    return 1 / 0"),
        ("import json\n\njson.loads('')", "line 3: JSONDecodeError"),
        ("x = 1\nreturn x", "line 2: SyntaxError"),
        ("print('so far')\nraise SystemExit('no')", "SystemExit: no\n    raise SystemExit('no')\nIt printed:\nso far"),
        ("import os; os._exit(4)", "without a result (exit code 4)"),
        ("script_result = [1]", "must be a dict or None"),
        ("metadata['seen'] = [{1}]", "metadata['seen'][0] is of type set"),
        ("metadata['at'] = {(1, 2): 3}", "has the key (1, 2)"),
        ("script_result = {'a': float('nan')}", "script_result['a'] is nan"),
        ("metadata['me'] = metadata", "contains itself"),
        ("metadata['half'] = '\\ud800'", "not valid JSON"),
        ("import os; os.write(3, b'[]'); os._exit(0)", "not valid JSON"),
        ("kept = bytearray(2**31)", "line 1: MemoryError: it asked for more memory"),
        ("while True: print('x' * 9999)", "more than 8 MB of output"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(2**23))", "No space left"),
        ("import os, time\nfor _ in range(40): os.fork() or (time.sleep(9), os._exit(0))", "line 2: BlockingIOError"),
    ],
)
def test_a_failure_tells_the_author_why(source, detail):
    assert detail in failure(source)


def test_an_endless_script_is_stopped(monkeypatch):
    monkeypatch.setattr(scripts, "LIMITS", Limits(seconds=0.5))
    assert "ran for more than 0.5 seconds" in failure("while True: pass")


def test_without_a_sandbox_the_turn_fails_with_the_fix(monkeypatch):
    monkeypatch.setattr("codeexec.sandbox.problem", lambda: "Install it.")
    with pytest.raises(TurnFailed) as raised:
        run_script("pass", {}, "")
    assert raised.value.detail == "Install it."


def test_a_script_gets_the_font_cache_but_cannot_spoil_it():
    source = """
import glob, json
(path,) = glob.glob(".matplotlib/*.json")
metadata["fonts"] = len(json.load(open(path))["ttflist"])
open(path, "w").write("spoilt")
"""
    first = run_script(source, {}, "").metadata
    assert first["fonts"] > 0
    assert run_script(source, {}, "").metadata == first


def test_many_threads_each_get_their_own_result():
    with ThreadPoolExecutor(20) as pool:
        outcomes = pool.map(lambda n: run_script("metadata['n'] *= 2", {"n": n}, ""), range(20))
        assert [outcome.metadata["n"] for outcome in outcomes] == list(range(0, 40, 2))
