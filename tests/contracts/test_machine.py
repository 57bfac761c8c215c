"""The limits of cgroups, from made-up trees, and the interpreters that senet runs in."""

import importlib.util

import pytest
from support import run_python

from senet._base import machine


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        machine.cpu_quota.cache_clear()

    yield make
    machine.cpu_quota.cache_clear()


def test_an_outer_group_of_version_2_limits_the_process(cgroups):
    cgroups(
        {
            "membership": "0::/job/step",
            "job/step/memory.max": "max",
            "job/step/cpu.max": "max 100000",
            "job/memory.max": 9000,
            "job/memory.current": 5000,
            "job/memory.stat": "anon 4000\nactive_file 300\ninactive_file 700",
            "job/cpu.max": "50000 100000",
        }
    )
    assert (machine.free_memory(), machine.thread_count(None)) == (5000, 1)
    assert machine.thread_count(7) == 7


def test_groups_of_version_1(cgroups):
    cgroups(
        {
            "membership": "5:memory:/slurm/job\n4:cpu,cpuacct:/slurm/job",
            "memory/slurm/job/memory.limit_in_bytes": 9000,
            "memory/slurm/job/memory.usage_in_bytes": 2000,
            "memory/slurm/job/memory.stat": "total_inactive_file 500",
            "cpu/slurm/job/cpu.cfs_quota_us": -1,
            "cpu/slurm/job/cpu.cfs_period_us": 100000,
            "cpu/slurm/cpu.cfs_quota_us": 250000,
            "cpu/slurm/cpu.cfs_period_us": 100000,
        }
    )
    assert (machine.free_memory(), machine.cpu_quota()) == (7500, 3)


def test_no_cgroups_are_no_limit(cgroups):
    cgroups({})
    assert (machine.free_memory() > 10**6, machine.cpu_quota()) == (True, machine.MAX_THREADS)


@pytest.mark.skipif(not importlib.util.find_spec("_testcapi"), reason="needs _testcapi")
def test_a_subinterpreter_is_refused():
    script = """if True:
        import _testcapi, sys
        _testcapi.run_in_subinterp(f"import sys; sys.path = {sys.path}; import senet")"""
    assert "cannot be imported in a subinterpreter" in run_python("-c", script, timeout=60).stderr
