from tests.support.whatsapp_soak import FAULTS, soak


def test_nothing_is_lost_doubled_or_reordered_by_a_kill_and_a_failing_whatsapp(data_folder, database):
    counts = soak(data_folder, database, chats=10, kills=1, speed=10, silence=0.2)
    assert {fault: counts[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)
    assert counts["kills with work in hand"] and counts["batches posted again"]
