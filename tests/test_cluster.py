"""The Ray back end, on a real cluster of two nodes on loopback."""

import json
import math
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from geometry.batches import solve_batch
from geometry.generation.problems import write_problems
from mwp_core import batch
from mwp_core.batch import Cluster


@pytest.fixture(scope="module")
def address():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # so that it binds to loopback
        patch.setenv("RAY_AUTH_MODE", "disabled")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")
        import ray
        from ray.cluster_utils import Cluster as Nodes

        # Even with reporting off, that process asks the cloud's metadata service where it is.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        nodes = Nodes()
        for _ in range(2):
            nodes.add_node(
                num_cpus=1,
                node_ip_address="127.0.0.1",
                object_store_memory=80 << 20,
                include_dashboard=False,
            )
        ray.init(nodes.address, log_to_driver=False)
        yield nodes.address
        ray.shutdown()
        nodes.shutdown()


def _plain(records):
    return sorted(json.dumps({**record, "seconds": 0}) for record in records)


def test_generated_problems_and_their_results_are_the_same_though_a_worker_is_killed(
    address, tmp_path
):
    here = write_problems(tmp_path / "here", 10)
    there = write_problems(tmp_path / "there", 10, jobs=Cluster(address))
    assert sorted(here.read_text().splitlines()) == sorted(there.read_text().splitlines())
    assert (here.parent / "7.png").read_bytes() == (there.parent / "7.png").read_bytes()
    results = solve_batch(here, Cluster(address), out=tmp_path / "out.jsonl")
    records = [next(results) for _ in range(3)]
    workers = [
        p
        for p in psutil.Process().children(recursive=True)
        if "ray::_Actor" in "".join(_command(p))
    ]
    workers[-1].kill()
    records += results
    assert _plain(records) == _plain(solve_batch(here))
    assert _plain(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == _plain(
        records
    )


def _command(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_a_bad_task_costs_only_itself(address):
    def work(task):
        if task == "dies":
            os._exit(1)
        time.sleep(60 * (task == "hangs"))
        return math.sqrt(task)

    outcomes = dict(batch.run(work, [4, "hangs", -1, "dies", 9], Cluster(address), seconds=3))
    assert (outcomes[4], outcomes[9], outcomes["hangs"].timed_out) == (2, 3, True)
    assert "died" in outcomes["dies"].message
    assert "domain" in outcomes[-1].message or "nonnegative" in outcomes[-1].message


def test_proofs_found_apart_are_checked_together(address, lean_file):
    file = lean_file(
        "theorem a (n : Nat) : n + 0 = n := by sorry\ntheorem b : 2 + 0 = 2 ∧ True := ⟨a 2, sorry⟩\n"
    )
    command = [
        Path(sys.executable).with_name("prover"),
        "search",
        file,
        "--json",
        "--cluster",
        address,
    ]
    run = subprocess.run(command, capture_output=True, check=True)
    assert [(r["theorem"], r["status"]) for r in map(json.loads, run.stdout.splitlines())] == [
        ("a", "proved"),
        ("b", "proved"),
    ]


def test_a_cluster_that_is_not_there_is_named_at_once(example):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        gone = f"127.0.0.1:{spare.getsockname()[1]}"
    command = [Path(sys.executable).with_name("geo"), "prove", example.with_name("classics.txt")]
    run = subprocess.run([*command, "--cluster", gone], capture_output=True, text=True, check=False)
    assert run.returncode == 2
    assert f"cannot join the Ray cluster at {gone}" in run.stderr
