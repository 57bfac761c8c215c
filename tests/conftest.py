import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from senet import _core
from senet._cli import main
from senet._exact import expert
from senet._networks import cache

# A shell starts a background job with Ctrl-C ignored, and tests here press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


FULL_PLAN, MOST_SOLVED_PIECES = _core.first_use_plan, expert.MOST_PIECES


@pytest.fixture(autouse=True, scope="session")
def _brief_learning(tmp_path_factory):
    """Under house rules the expert learns for one step, and never into the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SENET_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(_core, "first_use_plan", lambda rules: (32, *FULL_PLAN(rules)[1:]))
        patch.setattr(expert, "MOST_PIECES", 2)
        yield


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    """The folder of an expert that has learned nothing yet."""
    monkeypatch.setenv("SENET_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_in_memory", {})
    return tmp_path / "cache"


@pytest.fixture
def full_learning(monkeypatch, empty_cache):
    """The expert learns as it does for a user."""
    monkeypatch.setattr(_core, "first_use_plan", FULL_PLAN)
    monkeypatch.setattr(expert, "MOST_PIECES", MOST_SOLVED_PIECES)


@pytest.fixture(params=_core.KERNELS)
def each_kernel(request):
    """Runs a test once with each set of vector instructions that this processor has."""
    before = _core.kernel()
    _core.use_kernel(request.param)
    yield request.param
    _core.use_kernel(before)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Runs `senet` in an empty folder, and gives its status, its output and its errors."""
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(*words):
        status = main([str(word) for word in words])
        return (status, *capsys.readouterr())

    return run


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("not on Windows")
