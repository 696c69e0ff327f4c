"""Stores fine-tuned encoders' files, which cannot be computed again, so that backups and replicas have them."""

import tempfile
from collections.abc import Collection, Iterable
from pathlib import Path

from sqlalchemy import select

from knowledge_base.storage.database import Transaction
from knowledge_base.storage.tables import encoder_files
from knowledge_base.storage.upsert import insert_new

_PIECE_BYTES = 4_000_000


def stored_encoders(transaction: Transaction) -> set[str]:
    """Gives the names of the encoders whose files the database holds."""
    return set(transaction.scalars(select(encoder_files.c.encoder).distinct()))


def store_encoder(transaction: Transaction, folder: Path, files: Iterable[Path]) -> None:
    """Stores these files of a folder, under the folder's name."""
    for path in files:
        with path.open("rb") as file:
            key, position = {"encoder": folder.name, "path": path.relative_to(folder).as_posix()}, 0
            while piece := file.read(_PIECE_BYTES):
                insert_new(transaction, encoder_files, {**key, "position": position, "content": piece})
                position += 1


def unpack_encoder(transaction: Transaction, folder: Path) -> None:
    """Makes the folder, whole or not at all, if the database holds an encoder of that name."""
    if folder.name not in stored_encoders(transaction):
        return
    column = encoder_files.c
    query = select(column.path, column.content).where(column.encoder == folder.name)
    query = query.order_by(column.path, column.position).execution_options(yield_per=1)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch, transaction.execute(query) as pieces:
        unfinished = Path(scratch, folder.name).resolve()
        for name, piece in pieces:
            path = (unfinished / name).resolve()
            if path.is_relative_to(unfinished):  # a backup from elsewhere must not write outside the folder
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("ab") as file:
                    file.write(piece)
        unfinished.rename(folder)


def drop_encoders(transaction: Transaction, *, but: Collection[str]) -> None:
    """Deletes the files of every encoder that is not named in `but`."""
    transaction.execute(encoder_files.delete().where(encoder_files.c.encoder.not_in(but)))
