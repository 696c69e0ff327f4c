"""Bases with a row in every table, whatever tables there are, and a way to compare them."""

from datetime import UTC, date, datetime

from sqlalchemy import JSON, Boolean, Date, Enum, Float, Integer, LargeBinary, select

from knowledge_base.storage.tables import Moment, metadata

TEXT = "Biaya 'UKT' 100% \\ :x 🙂\r\n"
_VALUES = {
    JSON: {"teks": [TEXT, None, 0.1]},
    Boolean: True,
    Date: date(2027, 1, 31),
    Moment: datetime(2027, 1, 4, 1, 2, 3, 456789, UTC),
    Float: 0.1 + 0.2,
    Integer: 7,
    LargeBinary: bytes(range(256)),
}


def fill_every_table(database):
    """The rows mean nothing. Equal keys are what makes them refer to each other."""
    with database.write() as transaction:
        for table in metadata.sorted_tables:
            if table.name != "state":
                transaction.execute(table.insert(), {column.name: _value(column.type) for column in table.columns})


def rows_of(database, *, without=()):
    with database.read() as transaction:
        return {
            table.name: transaction.execute(select(table).order_by(*table.primary_key)).all()
            for table in metadata.sorted_tables
            if table.name not in without
        }


def _value(kind):
    if isinstance(kind, Enum):
        return kind.enums[0]
    return next((value for known, value in _VALUES.items() if isinstance(kind, known)), TEXT)
