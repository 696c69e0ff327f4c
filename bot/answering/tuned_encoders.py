"""Moves fine-tuned encoders between the database, which keeps them, and the folders that they are run from."""

import logging
from pathlib import Path

from bot.answering.recipes import live_recipes
from knowledge_base.content import encoder_files
from knowledge_base.storage.database import Database
from nlu.models.sources import FILES, WEIGHTS

logger = logging.getLogger(__name__)


def tuned_folder(embeddings_folder: Path, name: str) -> Path:
    """Gives the folder that a fine-tuned encoder is run from."""
    return embeddings_folder / "encoders" / Path(name).name


def is_unpacked(folder: Path) -> bool:
    """Whether a folder holds an encoder's weights."""
    return (folder / WEIGHTS).is_file()


def store(database: Database, folder: Path) -> None:
    """Copies an encoder's folder into the database."""
    with database.write() as transaction:
        encoder_files.store_encoder(transaction, folder, [path for pattern in FILES for path in folder.glob(pattern)])


def store_live_encoders(database: Database, embeddings_folder: Path) -> None:
    """Stores those that only this machine has, as after `loket tune --encoder` in the first release."""
    with database.read() as transaction:
        missing = live_recipes(transaction).tuned_encoders - encoder_files.stored_encoders(transaction)
    for folder in filter(is_unpacked, (tuned_folder(embeddings_folder, name) for name in missing)):
        store(database, folder)


def unpack(database: Database, folder: Path) -> None:
    """Makes an encoder's folder from the database. If that fails, the default settings stand in, as for a lost one."""
    try:
        with database.read() as transaction:
            encoder_files.unpack_encoder(transaction, folder)
    except OSError as error:
        if not is_unpacked(folder):  # or else another process was quicker
            logger.warning("Cannot unpack the fine-tuned encoder to %s: %s.", folder, error.strerror)
