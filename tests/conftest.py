import os
import re
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from localguard.pipeline import Pipeline
from tests.support.desktop import Session

# The command line follows the locale, and the tests read it in English.
os.environ["LANGUAGE"] = "en"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")

TESTS = Path(__file__).parent
# The quick set is every test but these, those that read the real data, and those marked `slow`.
SLOW_PATHS = """
    browser training fuzz desktop cli/test_bench.py cli/test_large_files.py inference/test_damaged_models.py
    inference/test_device.py packaging/test_deb.py packaging/test_install.py server/test_limits.py
    server/test_many_clients.py server/test_odd_input.py server/test_openapi.py server/test_privacy.py
    server/test_process.py storage/test_datafile.py
""".split()  # noqa: SIM905
TRAINING_PACKAGES = ("torch", "transformers", "tokenizers", "sklearn", "scipy")
IMPORTS_ONE = re.compile(rf"^(from|import) ({'|'.join(TRAINING_PACKAGES)})\b", re.MULTILINE)

# Its driver is installed on Linux alone.
collect_ignore = [] if sys.platform == "linux" else ["browser/test_firefox.py"]


@cache
def is_slow(path):
    if any(path.is_relative_to(TESTS / name) for name in SLOW_PATHS):
        return True
    return path.suffix == ".py" and bool(IMPORTS_ONE.search(path.read_text("utf-8")))


def pytest_ignore_collect(collection_path, config):
    """Deselecting would come too late, after the imports."""
    return True if config.option.markexpr == "quick" and is_slow(collection_path) else None


def pytest_itemcollected(item):
    if not (is_slow(item.path) or "data_dir" in item.fixturenames or item.get_closest_marker("slow")):
        item.add_marker("quick")


def pytest_configure(config):
    if config.option.markexpr == "quick":
        # Importing one then fails, as where it is not installed.
        sys.modules.update(dict.fromkeys(TRAINING_PACKAGES))
        settings.register_profile("quick", settings.get_profile("seeded"), max_examples=30)
        settings.load_profile("quick")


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
