from tests.support.replica_soak import soak
from tests.support.telegram_soak import FAULTS


def test_two_replicas_lose_nothing_when_the_database_crashes_and_one_is_killed(tmp_path, postgres):
    counts = soak(tmp_path, postgres, chats=12, rounds=1, outage=0, speed=10)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert (counts["updates"], counts["replicas that took updates"]) == (120, 2)
