"""A short run. `python -m benchmarks faults` is the long one."""

import pytest

from tests.support.faults import can_fill_a_disk, run_faults


@pytest.mark.parametrize(("on_postgres", "kills"), [(True, 8), (False, 4)])
def test_nothing_acknowledged_is_lost_and_every_job_ends(built_models, on_postgres, kills):
    outcome = run_faults(kills, int(can_fill_a_disk()), on_postgres, built_models, seed=1)
    assert outcome.wrong == []
    assert outcome.saves > 50
    assert outcome.jobs >= 5
