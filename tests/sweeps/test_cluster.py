"""Against a real scheduler and workers, each a process of its own on the loopback interface."""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from distributed import Client

import atwood
from atwood.sweeps import cluster

MACHINE = atwood.load(Path(__file__).parents[2] / "examples/atwood_machine.json")
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def dask(tmp_path):
    """A client, and the processes of its two workers."""
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", "address.json"]
            process = stack.enter_context(subprocess.Popen([*command, *LOCAL, *options], cwd=tmp_path))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1", "--local-directory", ".") for _ in range(2)]
        client = stack.enter_context(Client(scheduler_file=tmp_path / "address.json", set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield client, workers


def soon(condition):
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed_and_is_let_go_on_ctrl_c(dask):
    client, workers = dask
    address, killed_at = client.scheduler.address, []

    def kill_one(share):
        if share > 0.2 and not killed_at:
            killed_at.append(share)
            workers[0].kill()

    asked = MACHINE, {"m1": np.linspace(1, 5.5, 10), "m2": np.linspace(1, 2, 10)}, 0.7, ["left.y", "line.tension"]
    with pytest.warns(RuntimeWarning, match="10 of 100 runs failed"):
        there, here = atwood.sweep(*asked, scheduler=address, progress=kill_one), atwood.sweep(*asked)
    assert there.csv() == here.csv()
    assert killed_at[0] < 0.5
    assert soon(lambda: len(client.nthreads()) == 1)

    def busy():
        running = client.run(lambda dask_worker: list(dask_worker.active_threads.values()))
        return any(key.startswith("run_batch") for keys in running.values() for key in keys)

    def interrupt(_):
        if busy():
            raise KeyboardInterrupt

    pendulum = atwood.load(Path(__file__).parents[2] / "examples/pendulum.json")
    with pytest.raises(KeyboardInterrupt):  # it would take days
        atwood.sweep(pendulum, {"mass": [1]}, 1e6, scheduler=address, progress=interrupt)
    assert soon(lambda: not busy())


def test_a_scheduler_that_does_not_answer_is_refused(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(atwood.InputError, match="scheduler: nothing answers at"):
            atwood.sweep(MACHINE, {"m1": [1]}, 0, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("address", ["pigeon://127.0.0.1:0", "tcp://127.0.0.1:port"])
def test_what_is_not_an_address_is_refused(address):
    with pytest.raises(atwood.InputError, match="is not an address"):
        atwood.sweep(MACHINE, {"m1": [1]}, 0, scheduler=address)


def test_without_dask_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(atwood.InputError, match="pip install distributed"):
        atwood.sweep(MACHINE, {"m1": [1]}, 0, scheduler="tcp://127.0.0.1:0")


def test_a_fit_runs_its_trials_on_a_cluster(dask):
    times = np.array([0.1, 0.2, 0.3])
    data = {"t": times, "left.vy": -9.81 * times / 3.2}  # of 2 kg against 1 kg, with the wheel
    found = atwood.fit(MACHINE, data, "m1", {"m2": 1}, scheduler=dask[0].scheduler.address)
    assert found.values["m1"] == pytest.approx(2, rel=1e-8)
