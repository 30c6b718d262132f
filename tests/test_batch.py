import json
import os
import time

import pytest

from mwp_core import batch
from mwp_core.errors import InputError
from mwp_core.results import ResultFile


def behave(task):
    if task == "hang":
        time.sleep(600)
    if task == "die":
        os._exit(3)
    return 1 / task


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_task_costs_only_itself(jobs):
    outcomes = dict(batch.run(behave, [1, "hang", 2, "die", 0, 4], jobs, seconds=2))
    assert [outcomes[task] for task in (1, 2, 4)] == [1, 0.5, 0.25]
    assert outcomes["hang"].timed_out
    assert "exit code 3" in outcomes["die"].message
    assert "ZeroDivisionError" in outcomes[0].message


def test_a_line_cut_short_by_a_kill_is_dropped(tmp_path):
    path = tmp_path / "results.jsonl"
    ResultFile(path, {"seed": 0}).add({"id": 1})
    with path.open("a") as file:
        file.write('{"id": 2, "val')
    resumed = ResultFile(path, {"seed": 0})
    resumed.add({"id": 2})
    assert list(resumed) == [{"id": 1}, {"id": 2}]
    assert json.loads((tmp_path / "results.jsonl.run.json").read_text())["format_version"] == 1


def test_another_runs_results_are_left_alone(tmp_path):
    path = tmp_path / "results.jsonl"
    ResultFile(path, {"seed": 0}).add({"id": 1})
    with pytest.raises(InputError, match="another seed"):
        ResultFile(path, {"seed": 1})
    assert path.read_text() == '{"id": 1}\n'


def test_a_file_that_is_no_run_is_left_alone(tmp_path):
    path = tmp_path / "thesis.txt"
    path.write_text("years of work")
    with pytest.raises(InputError, match="not a run"):
        ResultFile(path, {})
    assert path.read_text() == "years of work"


def test_any_kind_of_line_end_parts_a_batch_file(tmp_path):
    from mwp_core.entries import read_entries

    (path := tmp_path / "batch.jsonl").write_bytes(
        '\ufeff{"id": "…"}\r{"id": 2}\r\n\n{"id": 3}'.encode()
    )
    assert [(entry.id, entry.line) for entry in read_entries(path)] == [("…", 1), (2, 2), (3, 4)]
