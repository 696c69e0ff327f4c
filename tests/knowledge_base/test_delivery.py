from datetime import UTC, datetime, timedelta

from knowledge_base.delivery import floods, inbox, outbox
from knowledge_base.delivery.messages import Address, Message
from knowledge_base.storage import leases


def at(seconds):
    return datetime(2027, 1, 4, tzinfo=UTC) + timedelta(seconds=seconds)


def test_inbox_gives_out_each_lanes_oldest_update_and_a_dead_claim_lapses(database):
    with database.write() as transaction:
        inbox.receive(transaction, "x", Address("other", "a"), {"key": "elsewhere"}, at(0))
        for key in ("a1", "a2", "b1", "a1"):
            inbox.receive(transaction, key, Address("one", key[0]), {"key": key}, at(0))

        def claimed(seconds):
            return {one.content["key"]: one.id for one in inbox.claim(transaction, "one", at(seconds), limit=9)}

        first = claimed(0)
        assert (list(first), claimed(1), claimed(5)) == (["a1", "b1"], {}, first)
        assert [inbox.finish(transaction, first["a1"]) for _ in range(2)] == [True, False]
        inbox.receive(transaction, "a1", Address("one", "a"), {"key": "a1"}, at(6))
        assert (list(claimed(6)), inbox.waiting(transaction, "one")) == (["a2"], 2)


def test_outbox_keeps_a_lanes_gap_and_the_overall_rate(database):
    with database.write() as transaction:
        outbox.enqueue(transaction, Address("other", "a"), Message(heading="elsewhere"))
        for name in ("a1", "a2", "b1", "c1"):
            outbox.enqueue(transaction, Address("one", name[0]), Message(heading=name))

        def claimed(seconds):
            return outbox.claim(transaction, "one", at(seconds), per_second=2)

        a1, b1 = claimed(0)
        outbox.remove(transaction, a1.id)
        outbox.rest(transaction, a1.address, at(0.5), 3)
        outbox.renew(transaction, "one", [b1.address.chat], at(1))
        assert (claimed(1.4), outbox.next_change(transaction, at(1.4))) == ([], at(1.5))
        assert [[one.message.heading for one in claimed(seconds)] for seconds in (1.5, 4.5, 5)] == [["c1"], [], ["a2"]]


def test_lease_has_one_holder_until_it_lapses(database):
    with database.write() as transaction:
        turns = [("a", 0), ("b", 1), ("a", 3), ("b", 6), ("b", 7), ("a", 8)]
        held = [leases.hold(transaction, "poller", holder, at(seconds)) for holder, seconds in turns]
    assert held == [True, False, True, False, True, False]


def test_one_warning_lasts_as_long_as_the_flood(database):
    with database.write() as transaction:
        for messages, seconds, warned in [(3, 61, True), (2, 61, False), (3, 121, False)]:
            floods.keep(transaction, floods.Flow("a", at(0), messages, warned=True))
            assert floods.with_one_more(transaction, "a", at(seconds), limit=2).warned is warned
