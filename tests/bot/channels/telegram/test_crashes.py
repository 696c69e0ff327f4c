import pytest

from tests.support.telegram_soak import FAULTS, MODES, soak


@pytest.mark.parametrize("mode", MODES)
def test_nothing_is_lost_doubled_or_reordered_by_a_kill_and_a_failing_telegram(data_folder, database, mode):
    counts = soak(data_folder, database, mode, chats=10, kills=1, speed=10, silence=0.2)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert all(counts[name] for name in ("429s", "500s", "time-outs", "kills with work in hand"))
