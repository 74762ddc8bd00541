import json
import math
import subprocess
import sys
from pathlib import Path

import lode
import numpy
import pandas
import pytest


def bowl(trial):
    return (trial.params["x"] - 0.3) ** 2 + (trial.params["y"] - 0.7) ** 2


def command(*args):
    return json.loads(subprocess.check_output([sys.executable, "-m", "lode", *args, "--json"]))


def test_minimize_and_maximize_find_the_optimum():
    space = {"rate": {"min": 1e-5, "max": 0.1, "log": True}}
    least = lode.minimize(lambda p: (math.log10(p["rate"]) + 3) ** 2, space, budget=15, seed=0)
    most = lode.maximize(lambda p: {"value": -((math.log10(p["rate"]) + 3) ** 2), "other": 2}, space, 15, seed=0)
    assert least.params["rate"] == pytest.approx(1e-3, rel=0.1) == most.params["rate"]
    assert least.predicted["value"].lower <= least.predicted["value"].upper < 0.1
    assert most.results["other"] == 2
    assert len(least.study.trials()) == 15


def test_values_keep_their_types():
    point = {"share": 1.0, "n": 1, "level": 1.0, "mixed": 1, "on": True, "text": "1", "depth": None}
    point |= {"net": [64, 1.0, None], "options": {"decay": 1e-5, "é": [True]}}
    parameters = {name: {"values": [value, "other"]} for name, value in point.items()}
    parameters |= {"share": {"min": 0, "max": 1}, "n": {"min": 1, "max": 3, "type": "int"}}
    parameters |= {"level": {"values": numpy.array([0.5, 1.0])}, "mixed": {"values": (0.5, 1)}}
    study = lode.Study({"minimize": "y", "parameters": parameters, "start": [point]})
    seen = []
    study.optimize(lambda trial: seen.append(trial.params) or 0, budget=1)
    for params in [*seen, study.best().params, study.trials()[0].params, study.predict([point])[0].params]:
        assert json.dumps(params, sort_keys=True) == json.dumps(point, sort_keys=True)
    assert study.add(study.to_dataframe()) == 0


def test_tuples_and_keys_that_are_not_text_come_back():
    listed = [(64, 64), [64], {0: 1, 1: 5.0}, {"b": (1,), "a": None}, range(3)]
    seen = []
    best = lode.minimize(lambda p: seen.append(p["c"]) or len(seen), {"c": {"values": listed}}, budget=5)
    assert sorted(map(repr, seen)) == sorted(map(repr, listed)) and best.params["c"] == seen[0]
    assert [p.params["c"] for p in best.study.predict([{"c": value} for value in listed])] == listed
    assert best.study.add(best.study.to_dataframe()) == 0


def test_a_search_that_is_cut_short_keeps_its_trials(plane):
    values = iter([3, 2])

    def train(params):
        if (value := next(values, None)) is None:
            raise KeyboardInterrupt
        return {"value": value, "nothing": None, "curve": [5, 4]}

    with pytest.raises(KeyboardInterrupt) as raised:
        lode.minimize(train, plane["parameters"])
    complete = [(t.results, t.text) for t in raised.value.study.trials() if t.state == "complete"]
    assert complete == [({"value": value}, {"curve": "[5, 4]"}) for value in (3, 2)]


def test_every_way_to_tell(study):
    trials = study.ask_batch(7)
    study.tell(trials[0], 0.5)
    study.tell(trials[1].number, loss=numpy.float32(0.25), memory=3, junk=math.inf)
    study.tell(trials[2], {"loss": 1}, path=Path("ckpt/2.pt"))
    study.tell(trials[3], loss=math.nan)
    study.fail(trials[4], "spilt")
    study.cancel(trials[5])
    study.tell(trials[0], 0.5)
    with pytest.raises(lode.ConflictError, match="trial 0"):
        study.tell(trials[0], 0.6)
    study.correct(trials[0], 0.6)
    assert [(t.state, t.results, t.reason) for t in study.trials()] == [
        ("complete", {"loss": 0.6}, ""),
        ("complete", {"loss": 0.25, "memory": 3}, ""),
        ("complete", {"loss": 1}, ""),
        ("failed", {}, "loss is nan"),
        ("failed", {}, "spilt"),
        ("canceled", {}, ""),
        ("pending", {}, ""),
    ]
    assert study.trials()[2].text == {"path": str(Path("ckpt/2.pt"))}


def test_errors_name_the_place(study, plane):
    with pytest.raises(lode.InputError, match=r"^parameters\.x\.min: 2 is above max") as raised:
        lode.Study({**plane, "parameters": {"x": {"min": 2, "max": 1}}})
    assert raised.value.place == "parameters.x.min"
    with pytest.raises(ValueError, match='did you mean "budget"'):
        lode.Study({**plane, "budgte": 3})
    Path("bad.yaml").write_text("minimize: y\nparameters:\n  x: {min: 0}\n")
    with pytest.raises(lode.InputError, match=r"bad\.yaml:3: parameters\.x"):
        lode.Study("bad.yaml")
    for value in (print, math.inf, numpy.float32("nan")):
        with pytest.raises(lode.InputError, match=r"^parameters\.x\.values\.1: expected a"):
            lode.Study({**plane, "parameters": {"x": {"values": [1, value]}}})
    with pytest.raises(lode.InputError, match="list of dicts"):
        study.predict({"x": 0, "y": 0})
    with pytest.raises(lode.ConflictError, match="no trials yet"):
        study.best()
    with pytest.raises(lode.InputError, match="loss"):
        study.tell(study.ask(), lsos=1)
    with pytest.raises(lode.InputError, match="trial 9"):
        study.tell(9, 1)
    with pytest.raises(lode.InputError, match="workers"):
        study.optimize(bowl, workers=0)
    with pytest.raises(lode.InputError, match="budget"):
        study.optimize(bowl, budget=1.5)
    study.close()
    with pytest.raises(lode.LodeError, match="closed"):
        study.ask()


def test_a_finite_space_runs_out():
    study = lode.Study({"name": "a/b?", "minimize": "y", "parameters": {"c": {"values": ["p", "q"]}}})
    assert len(study.ask_batch(3)) == 2
    with pytest.raises(lode.ExhaustedError):
        study.ask()


def test_an_exception_fails_its_trial_and_is_shown(study, capsys):
    def train(trial):
        return 1 / 0 if trial.number == 1 else {"lsos": 1} if trial.number == 2 else bowl(trial)

    study.optimize(train, budget=4, progress=True)
    assert [trial.state for trial in study.trials()] == ["complete", "failed", "failed", "complete"]
    assert study.trials()[1].reason == "ZeroDivisionError: division by zero"
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("Traceback", "in train", "lsos=1", "4/4, best"))


def test_a_function_that_always_fails_ends_the_search(study):
    with pytest.raises(lode.LodeError, match="fail"):
        study.optimize(lambda trial: None)
    assert len(study.trials()) == 10


def test_baseline_stop_and_confirm_apply(plane):
    study = lode.Study({**plane, "baseline": {"x": 1, "y": 0}, "confirm": 3, "stop": {"target": 0.01}})
    study.optimize(bowl)
    roles = [trial.role for trial in study.trials()]
    assert roles[0] == "baseline" and roles.count("confirm-winner") == 3 and len(roles) < 40
    best = study.best()
    assert best.gain.pairs == 3 and best.gain.mean == pytest.approx(0.98 - best.results["loss"])


def test_several_objectives_constraints_and_cost(plane):
    study = lode.Study({**plane, "maximize": "speed", "constraints": ["memory <= 0.8"], "cost": "wall_seconds"})
    study.optimize(lambda t: {"loss": t.params["x"], "speed": t.params["x"], "memory": t.params["y"]}, 12, workers=3)
    front = study.front()
    assert len(front) > 2 and all(t.results["memory"] <= 0.8 and t.results["wall_seconds"] > 0 for t in front)


def train_curve(trial):
    for epoch in range(1, 21):
        loss = 10 * bowl(trial) + 1 / epoch
        if trial.report(epoch=epoch, loss=loss):
            return None
    return loss


@pytest.mark.parametrize("asking", [False, True])
def test_reports_prune(plane, asking):
    study = lode.Study({**plane, "prune": {"step": "epoch"}, "policy": "random"})
    if asking:
        for _ in range(20):
            trial = study.ask()
            if (loss := train_curve(trial)) is not None:
                study.tell(trial, loss)
    else:
        study.optimize(train_curve, budget=20)
    pruned = [trial for trial in study.trials() if trial.state == "pruned"]
    assert len(pruned) >= 5 and min(trial.results["epoch"] for trial in pruned) < 10
    assert {trial.state for trial in study.trials()} == {"complete", "pruned"}


def test_the_command_line_shares_the_database(plane):
    Path("study.json").write_text(json.dumps(plane))
    with lode.Study(plane, db="trials.db") as study:
        study.optimize(bowl, budget=5)
        assert command("best", "study.json", "--db", "trials.db")["params"] == study.best().params
        command("ask", "study.json", "--db", "trials.db")
        study.tell(5, 1.0)
    assert len(lode.Study("study.json", db=Path("trials.db")).trials()) == 6
    narrower = {**plane, "parameters": {"x": {"min": 0, "max": 1}}}
    with pytest.raises(lode.InputError, match="y"):
        lode.Study(narrower, db="trials.db")
    assert len(lode.Study(narrower, db="trials.db", on_edit="continue").trials()) == 6
    assert lode.Study(narrower, db="trials.db", on_edit="fresh").trials() == []


def test_suggestions_are_those_of_the_command_line(study, plane):
    study.optimize(bowl, budget=12)
    Path("study.json").write_text(json.dumps(plane))
    study.to_dataframe().to_csv("trials.csv", index=False)
    assert command("suggest", "study.json", "trials.csv")[0]["params"] == study.ask().params


def test_pandas_in_and_out():
    pool = pandas.DataFrame({"ligand": ["a", "b", "c", "=d"], "heat": [20, 40, 60, 80]})
    study = lode.Study({"maximize": "yield", "candidates": pool, "parameters": ["ligand", "heat"]})
    earlier = pool[:3].assign(**{"yield": [1, 2.5, 3], "notes": "x"})
    assert (study.add(earlier), study.add(earlier)) == (3, 0)
    assert study.ask().params == {"ligand": "=d", "heat": 80}
    table = study.to_dataframe()
    assert list(table["lode_state"]) == ["complete"] * 3 + ["pending"] and table["yield"].sum() == 6.5
    low, _, high = (p.predicted["yield"].mean for p in study.predict(earlier))
    assert low < high
    with pytest.raises(lode.InputError, match=r'(?m)^DataFrame-1\.csv, row 2, column "heat"'):
        study.add(earlier.assign(heat="hot"))


def test_the_report(study):
    study.optimize(bowl, budget=4)
    assert study.report("report.html") == Path("report.html").read_text(encoding="utf-8")
    assert study._repr_html_().startswith("<iframe") and "<script" not in study._repr_html_()
    with pytest.raises(lode.InputError):
        study.report("trials.csv")


def test_import_is_light():
    script = "import sys; from lode import *; print(list({'numpy', 'pandas', 'optuna', 'sklearn'} & {*sys.modules}))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_context_and_derived_results(plane):
    plane["parameters"]["y"]["role"] = "context"
    study = lode.Study({**plane, "derived": {"loss": "miss * miss"}})
    for context in (0.2, 0.8, 0.5):
        study.optimize(lambda t: {"miss": t.params["x"] - t.params["y"]}, len(study.trials()) + 8, given={"y": context})
    trial = study.ask(given={"y": 0.3})
    assert trial.params["y"] == 0.3
    assert study.tell(trial, miss=0.5, y=0.4).params["y"] == 0.4
    assert study.best(given={"y": 0.8}).params["x"] == pytest.approx(0.8, abs=0.1)
    assert study.best(given={"y": 0.8}, where="x <= 0.5").params["x"] <= 0.5


def test_limits_and_pass_or_fail(plane):
    study = lode.Study({**plane, "constraints": ["sealed >= 1"]})
    outcomes = iter([("<0.05", True), (0.5, False), ("fail", True)])
    study.optimize(lambda trial: dict(zip(["loss", "sealed"], next(outcomes), strict=True)), budget=3)
    study.tell(study.ask(), ">2", sealed=True)
    limit, plain, refused, told = study.trials()
    assert (limit.results, limit.text) == ({"loss": 0.05, "sealed": 1}, {"loss": "<0.05"})
    assert (plain.results, told.results["loss"]) == ({"loss": 0.5, "sealed": 0}, 2)
    assert refused.state == "failed" and "True or False" in refused.reason
    assert list(study.to_dataframe()["loss"]) == ["<0.05", 0.5, None, ">2"]
    assert study.add(study.to_dataframe()) == 0


def test_plates_copies_and_repeats(study):
    plate = study.ask_batch(plate="2x2", same="y", where="x <= 0.5")
    assert sorted(trial.text["lode_well"] for trial in plate) == ["A1", "A2", "B1", "B2"]
    assert len({trial.params["y"] for trial in plate}) == 2 and all(trial.params["x"] <= 0.5 for trial in plate)
    study.tell(plate[1], 1.0)
    assert [trial.params for trial in study.ask_batch(repeat=[1], copies=2)] == [plate[1].params] * 2


def test_a_wild_reading_is_suspect(study):
    noise = numpy.random.default_rng(0)
    study.add(
        [
            {"params": {"x": x, "y": 0.5}, "results": {"loss": x + noise.normal(0, 0.01) - 50 * (k == 12)}}
            for k, x in enumerate(numpy.linspace(0, 1, 25))
        ]
    )
    best = study.best()
    assert best.params["x"] < 0.1 and [(s.number, s.result) for s in best.suspect] == [(12, "loss")]
    belief = best.predicted["loss"]
    assert belief.measurement_lower < belief.lower < belief.upper < belief.measurement_upper
