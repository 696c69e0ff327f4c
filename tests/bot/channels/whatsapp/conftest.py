import pytest

from tests.support.whatsapp_people import Student
from tests.support.whatsapp_server import settle


@pytest.fixture(autouse=True)
def _nothing_raises(caplog):
    yield
    assert [record for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def student(meta):
    return Student(meta)


@pytest.fixture
def settled(meta, database):
    return lambda: settle(meta, database)


@pytest.fixture
def read(database):
    def run(function, *arguments):
        with database.read() as transaction:
            return function(transaction, *arguments)

    return run
