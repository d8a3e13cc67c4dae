import os
import threading

import pytest

from localguard.inference.workers import spread, worker_count


@pytest.mark.parametrize(("cores", "workers"), [(1, 1), (2, 2), (3, 2), (4, 3), (64, 4)])
def test_a_core_stays_free_where_there_are_more_than_two(monkeypatch, cores, workers):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(cores), raising=False)
    assert worker_count() == workers


def test_a_small_job_passes_a_large_one():
    release = threading.Event()
    large = spread(lambda _: release.wait(60), range(16))
    assert list(spread(abs, [-1, -2], is_small=True)) == [1, 2]
    release.set()
    assert all(large)


def test_a_job_may_spread_again():
    assert list(spread(lambda size: sum(spread(abs, range(size))), range(9))) == [
        0,
        0,
        1,
        3,
        6,
        10,
        15,
        21,
        28,
    ]
