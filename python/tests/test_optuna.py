import math
import pickle

import lode
import optuna
import pytest
from lode.optuna import LodeSampler
from optuna.testing import pytest_samplers

optuna.logging.set_verbosity(optuna.logging.ERROR)


class TestOptunasOwn(
    pytest_samplers.BasicSamplerTestCase,
    pytest_samplers.RelativeSamplerTestCase,
    pytest_samplers.MultiObjectiveSamplerTestCase,
):
    @pytest.fixture(params=[None, 1], ids=["default", "model at once"])
    def sampler(self, request):
        return lambda: LodeSampler(seed=0, n_startup_trials=request.param)


def create(sampler=None, **options):
    return optuna.create_study(sampler=sampler or LodeSampler(seed=0), **options)


def bowl(trial):
    return (trial.suggest_float("x", 0, 1) - 0.3) ** 2 + (trial.suggest_float("y", 0, 1) - 0.7) ** 2


def points(study):
    return [tuple(trial.params.values()) for trial in study.trials]


def test_it_finds_an_optimum_and_repeats_itself_through_a_pickle():
    whole, broken = create(), create()
    whole.optimize(bowl, n_trials=20)
    broken.optimize(bowl, n_trials=12)
    broken = pickle.loads(pickle.dumps(broken))
    broken.optimize(bowl, n_trials=8)
    assert whole.best_value < 1e-4  # Random search does so one time in 160.
    assert points(whole) == points(broken)


def test_it_suggests_what_a_study_of_lodes_does(study):
    theirs = create(LodeSampler(seed=1))
    theirs.optimize(bowl, n_trials=12)
    study.optimize(lambda trial: bowl(optuna.trial.FixedTrial(trial.params)), budget=12)
    assert [trial.params for trial in theirs.trials] == [trial.params for trial in study.trials()]


def branching(trial):
    depth = trial.suggest_categorical("depth", [None, 4, 8])
    loss = 0.5 * (depth is not None) + (math.log10(trial.suggest_float("trial", 1e-5, 1, log=True)) + 2) ** 2 / 10
    if trial.suggest_categorical("solver", ["adam", "sgd"]) == "adam":
        return loss + 0.3 + trial.suggest_float("beta_se", 0, 1)
    return loss + 5 * (trial.suggest_float("momentum", 0, 1) - 0.8) ** 2


def test_conditional_parameters_are_modelled():
    study = create(direction="maximize")
    study.optimize(lambda trial: -branching(trial), n_trials=40)
    assert study.best_value > -0.005
    assert all(set(trial.params) == set(trial.system_attrs["lode:plan"]) for trial in study.trials[-15:])


def test_parameters_that_no_condition_explains():
    def objective(trial):
        extra = trial.suggest_float("extra", 0, 1) if trial.number % 3 == 0 else 0
        return bowl(trial) + extra / 1000

    study = create()
    study.optimize(objective, n_trials=25)
    assert study.best_value < 2e-3


def test_a_range_that_depends_on_another_parameter():
    def objective(trial):
        low, best, floor = {"adam": (1e-6, -5, 0.2), "sgd": (1e-3, -1, 0)}[
            trial.suggest_categorical("s", ["adam", "sgd"])
        ]
        return floor + (math.log10(trial.suggest_float("rate", low, low * 1000, log=True)) - best) ** 2

    study = create()
    study.optimize(objective, n_trials=30)
    assert study.best_value < 1e-3 and sum(trial.value < 0.01 for trial in study.trials) >= 8  # At random, 1.


def test_several_objectives_with_a_constraint():
    def objective(trial):
        x, y = trial.suggest_float("x", 0, 1), trial.suggest_float("y", 0, 1)
        return x + y, x - y

    study = create(
        LodeSampler(seed=0, constraints_func=lambda t: [0.5 - t.params["y"]]), directions=["minimize", "maximize"]
    )
    study.optimize(objective, n_trials=30)
    assert len(study.best_trials) > 8
    assert sum(0.5 <= trial.params["y"] < 0.55 for trial in study.trials[15:]) > 10


@pytest.mark.parametrize("pruner", [optuna.pruners.MedianPruner, optuna.pruners.HyperbandPruner])
def test_pruners(pruner):
    def objective(trial):
        loss = bowl(trial)
        for step in range(9):
            trial.report(loss + (8 - step) / 10, step)
            if trial.should_prune():
                raise optuna.TrialPruned
        return loss

    study = create(pruner=pruner(), study_name="fixed")
    study.optimize(objective, n_trials=35)
    assert study.best_value < 1e-3 and study.get_trials(states=[optuna.trial.TrialState.PRUNED])


def test_it_steers_away_from_trials_that_fail_halfway():
    def objective(trial):
        if trial.suggest_float("x", 0, 1) > 0.6:
            raise MemoryError
        return math.inf if trial.number == 12 else bowl(trial)

    study = create()
    study.optimize(objective, n_trials=30, catch=[MemoryError])
    assert study.best_value < 1e-3 and sum(trial.params["x"] > 0.6 for trial in study.trials[15:]) <= 2


def test_earlier_and_enqueued_trials():
    study = create(optuna.samplers.RandomSampler(0))
    study.optimize(lambda t: (t.suggest_float("x", 0, 1) - t.suggest_float("y", 0, 1)) ** 2 + t.params["x"], 30)
    study.sampler = LodeSampler(seed=0)
    study.enqueue_trial({"x": 0.25})
    study.enqueue_trial({"x": 0.5, "y": 0.5})
    first, second = (study.ask(study.trials[0].distributions).params for _ in range(2))
    assert first == {"x": 0.25, "y": pytest.approx(0.25, abs=0.1)} and second == {"x": 0.5, "y": 0.5}


def test_threads_get_distinct_points():
    study = create()
    study.optimize(bowl, n_trials=30, n_jobs=4)
    assert len(set(points(study))) == 30 and study.best_value < 1e-3


def test_workers_that_choose_at_the_same_moment_get_distinct_points():
    create(storage="sqlite:///optuna.db", study_name="s").optimize(bowl, n_trials=12)
    alone = create()
    alone.optimize(bowl, n_trials=13)  # Its last point is the one that the earlier worker is about to choose.
    workers = [
        optuna.load_study(study_name="s", storage="sqlite:///optuna.db", sampler=LodeSampler(seed=0)) for _ in "ab"
    ]
    _, later = (worker.ask() for worker in workers)
    bowl(later)  # The earlier has not yet stored its point.
    assert later.params != alone.trials[-1].params


def test_a_finite_space_goes_on_once_exhausted():
    study = create()
    study.optimize(lambda trial: trial.suggest_int("n", 1, 4), n_trials=6)
    assert sorted(points(study)[:4]) == [(1,), (2,), (3,), (4,)] and len(study.trials) == 6


def test_its_dataframe_imports():
    def objective(trial):
        trial.set_user_attr("Loss", 99)
        if trial.number == 3:
            trial.suggest_categorical("depth", [None, 4, 8])
            raise MemoryError
        depth = trial.suggest_categorical("depth", [None, 4, 8])
        return bowl(trial) + (depth or 0)

    source = create(optuna.samplers.RandomSampler(0))
    source.optimize(objective, n_trials=12, catch=[MemoryError])
    unit = {"min": 0, "max": 1}
    study = lode.Study({"minimize": "loss", "parameters": {"x": unit, "y": unit, "depth": {"values": [None, 4, 8]}}})
    assert study.add(source.trials_dataframe()) == 11
    complete = [(trial.params, trial.value) for trial in source.trials if trial.value is not None]
    assert [(trial.params, trial.results["loss"]) for trial in study.trials()] == complete
