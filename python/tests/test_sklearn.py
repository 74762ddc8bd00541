import pickle

import numpy
import pytest
from lode.sklearn import LodeSearchCV
from scipy import stats
from sklearn.datasets import load_diabetes, load_iris
from sklearn.ensemble import BaggingRegressor
from sklearn.exceptions import FitFailedWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, RandomizedSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

iris, diabetes = load_iris(return_X_y=True), load_diabetes(return_X_y=True)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("estimator", "name"), [(Ridge(), "alpha"), (LogisticRegression(), "C")])
def test_it_passes_the_checks_that_randomized_search_does(estimator, name):
    def passed(kind):
        search = kind(estimator, {name: [0.1, 1.0]}, cv=2, error_score="raise", random_state=0)
        outcomes = check_estimator(search, on_fail=None)
        failed = {outcome["check_name"] for outcome in outcomes if outcome["status"] != "passed"}
        return {outcome["check_name"] for outcome in outcomes} - failed

    theirs = passed(RandomizedSearchCV)
    assert len(theirs) > 30 and theirs - passed(LodeSearchCV) == set()


def test_it_has_the_same_attributes_and_follows_the_scores():
    space = {"alpha": stats.loguniform(1e-9, 1e9), "fit_intercept": [True, False]}
    ours, theirs = (
        kind(Ridge(), space, n_iter=25, cv=3, random_state=0).fit(*diabetes)
        for kind in (LodeSearchCV, RandomizedSearchCV)
    )
    assert ours.cv_results_.keys() == theirs.cv_results_.keys() and vars(ours).keys() == vars(theirs).keys()
    assert len(ours.cv_results_["params"]) == 25 and ours.best_score_ == pytest.approx(0.489, abs=0.001)
    good = [sum(search.cv_results_["mean_test_score"][10:] > 0.48) for search in (ours, theirs)]
    assert good[0] >= 10 > good[1]
    assert pickle.loads(pickle.dumps(ours)).score(*diabetes) == ours.score(*diabetes)


def test_a_real_at_its_bound_is_a_real():
    search = LodeSearchCV(
        BaggingRegressor(Ridge(0.1), random_state=0), {"max_samples": {"min": 1, "max": 1, "type": "real"}}
    )
    assert repr(search.fit(*diabetes).best_params_["max_samples"]) == "1.0" and search.best_score_ > 0.4


def test_pipelines_objects_and_several_grids():
    pipeline = Pipeline([("scale", StandardScaler()), ("model", SVC())])
    grids = [
        {"model": [SVC()], "model__C": stats.expon(), "scale": [StandardScaler(), "passthrough"]},
        {
            "model": [DecisionTreeClassifier()],
            "model__max_depth": [None, 2],
            "model__min_samples_leaf": stats.randint(1, 9),
        },
    ]
    search = LodeSearchCV(pipeline, grids, n_iter=12, cv=3, error_score="raise", random_state=0).fit(*iris)
    assert {frozenset(params) for params in search.cv_results_["params"]} == set(map(frozenset, grids))
    assert search.best_score_ > 0.95
    inside = make_pipeline(StandardScaler(), LodeSearchCV(SVC(), {"C": stats.uniform(0, 10)}, n_iter=3, cv=2))
    assert cross_val_score(inside, *iris, cv=2, n_jobs=2).min() > 0.8


@pytest.mark.parametrize("refit", ["r2", False])
def test_several_metrics(refit):
    scoring = ["r2", "neg_max_error"]
    search = LodeSearchCV(
        Ridge(), {"alpha": stats.loguniform(1e-3, 1e3)}, n_iter=12, scoring=scoring, refit=refit, cv=2
    )
    assert search.fit(*diabetes).cv_results_["mean_test_r2"].max() > 0.4


def test_failed_candidates_stay_in_the_results():
    with pytest.warns(FitFailedWarning), pytest.warns(UserWarning, match="non-finite"):
        search = LodeSearchCV(Ridge(), {"alpha": [-2, -1, 1, 2]}, cv=2, return_train_score=True).fit(*diabetes)
    results = search.cv_results_
    assert sorted(results["param_alpha"]) == [-2, -1, 1, 2] and search.best_params_ == {"alpha": 1}
    assert list(numpy.isnan(results["mean_test_score"])) == list(results["param_alpha"] < 0)
    for options in [{}, {"error_score": "raise"}]:
        with pytest.raises(ValueError, match="alpha"):
            LodeSearchCV(Ridge(), {"alpha": [-2, -1]}, **options).fit(*diabetes)


def test_every_candidate_has_the_same_folds():
    search = LodeSearchCV(Ridge(), {"max_iter": [1000, 2000, 3000]}, cv=KFold(2, shuffle=True)).fit(*diabetes)
    assert len(set(search.cv_results_["split0_test_score"])) == 1
