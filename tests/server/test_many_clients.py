from benchmarks.soak import soak


def test_twenty_clients_at_once_all_get_right_answers():
    periods, errors = soak(seconds=2, clients=20, period_seconds=1)
    assert errors == []
    assert len(periods) == 2 and sum(period.requests for period in periods) >= 20
