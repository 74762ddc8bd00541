import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import lode
import pytest

unix = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


def work(study):
    for _ in range(3):
        trial = study.ask()
        study.tell(trial, trial.params["x"])


def process_of(study):
    return study._now.child._pipes.process


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def assert_distinct_and_complete(study, count):
    trials = study.trials()
    assert [trial.state for trial in trials] == ["complete"] * count
    assert len({trial.params["x"] for trial in trials if 0 < trial.params["x"] < 1}) > 4
    assert len({tuple(trial.params.values()) for trial in trials}) == count


def test_threads_share_a_study(study):
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(work, [study] * 12))
    assert_distinct_and_complete(study, 36)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.parametrize("db", [None, "shared.db"])
def test_processes_share_a_study(plane, method, db):
    study, context = lode.Study(plane, db=db), multiprocessing.get_context(method)
    workers = [context.Process(target=work, args=[study]) for _ in range(3)]
    for worker in workers:
        worker.start()
    work(study)
    for worker in workers:
        worker.join()
    assert_distinct_and_complete(study, 12)


def evaluate(trial):
    return trial.report(epoch=1, loss=1) if trial.number == 3 else trial.params["x"]


def test_running_trials_go_to_a_pool(study):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        study.optimize(lambda trial: pool.submit(evaluate, trial).result(), budget=4, workers=2)
    *complete, reporting = study.trials()
    assert [trial.results["loss"] for trial in complete] == [trial.params["x"] for trial in complete]
    assert "cannot report" in reporting.reason


def test_a_pickle_outlives_its_study(plane):
    del plane["seed"]
    study = lode.Study(plane)
    work(study)
    study.cancel(study.ask())
    study.fail(study.ask(), "why")
    study.ask()
    saved, trials, following = pickle.dumps(study), study.trials(), study.ask()
    study.close()
    restored = pickle.loads(pickle.dumps(pickle.loads(saved)))
    assert restored.trials() == trials
    assert restored.ask() == following


def test_nothing_outlives_a_study(plane):
    study = lode.Study(plane)
    process, folder = process_of(study), Path(study._opening["temporary"])
    study.optimize(lambda trial: 0, budget=1)
    assert folder.exists()
    del study
    gc.collect()
    assert process.returncode == 0 and not folder.exists()


def test_a_killed_child_is_replaced(study):
    work(study)
    process_of(study).kill()
    eventually(lambda: not study._now.child.alive)
    assert len(study.trials()) == 3


def start_script(plane, body):
    script = f"import lode, os, time\nstudy = lode.Study({plane!r})\n{body}"
    return subprocess.Popen([sys.executable, "-uc", script], stdout=subprocess.PIPE, text=True, start_new_session=True)


@unix
def test_the_child_ends_with_a_killed_parent_that_has_forked(plane):
    body = "fork = os.fork()\nif fork: print(fork, study._opening['temporary'])\ntime.sleep(600)"
    with start_script(plane, body) as parent:
        fork, folder = parent.stdout.readline().strip().split(" ", 1)
        try:
            assert os.path.exists(folder)
            parent.kill()
            eventually(lambda: not os.path.exists(folder))  # Removing it is the child's last act.
        finally:
            os.kill(int(fork), signal.SIGKILL)


@unix
def test_ctrl_c_to_the_whole_group_leaves_the_study_usable(plane):
    body = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it as ignored.
def slow(trial):
    print(trial.params)
    time.sleep(600)
try:
    study.optimize(slow)
except KeyboardInterrupt:
    study.optimize(lambda trial: 0, budget=1)
    print(study.best().params)
"""
    with start_script(plane, body) as notebook:
        interrupted = notebook.stdout.readline()
        os.killpg(notebook.pid, signal.SIGINT)
        assert notebook.stdout.read() == interrupted
    assert notebook.returncode == 0


@unix
def test_ctrl_c_in_ask_reserves_nothing(study):
    study.optimize(lambda trial: trial.params["x"], budget=10)
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            study.ask_batch(1000)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert "pending" not in {trial.state for trial in study.trials()}
    assert study.ask().state == "pending"
