import lode
import pytest


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LODE_DB", raising=False)


@pytest.fixture
def plane():
    return {"minimize": "loss", "parameters": {"x": {"min": 0, "max": 1}, "y": {"min": 0, "max": 1}}, "seed": 1}


@pytest.fixture
def study(plane):
    with lode.Study(plane) as opened:
        yield opened
