import threading

import pytest

from shotcaller.overlap import together


def test_tasks_run_at_once_and_give_their_results_in_order():
    both, shares = threading.Barrier(2), []

    def task(index, report):
        both.wait(60)
        return index

    assert together(task, [1, 3], 2, shares.append) == [0, 1]
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("failing", ["task", "report"])
def test_a_failure_stops_the_tasks_that_would_never_end(failing):
    def task(index, report):
        while index == 0 or failing == "report":
            report(0.5)
        raise KeyError

    with pytest.raises(KeyError):
        together(task, [1, 1, 1], 2, lambda _: {}["x"] if failing == "report" else None)
