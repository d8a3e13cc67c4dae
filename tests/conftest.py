import os
from pathlib import Path

import pytest
from hypothesis import settings

from localguard.pipeline import Pipeline
from tests.support.desktop import Session

# The command line follows the locale, and the tests read it in English.
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("LOCALGUARD_DATA"):
        pytest.skip("LOCALGUARD_DATA is not set")
    return Path(os.environ["LOCALGUARD_DATA"])


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    monkeypatch.setenv("LOCALGUARD_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def pipeline():
    return Pipeline()


@pytest.fixture
def session(tmp_path, monkeypatch):
    """A desktop session of its own, which this process has entered."""
    with Session(tmp_path / "观众 甲") as session:
        session.enter(monkeypatch)
        yield session
