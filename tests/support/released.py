"""The databases and backups that the first release wrote. See tests/released/README.md."""

import gzip
from contextlib import contextmanager
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "released"


@contextmanager
def released_database(data_folder, cluster=None):
    """The URL of the release's database, not yet migrated: in `data_folder`, or on a PostgreSQL cluster."""
    data_folder.mkdir(exist_ok=True)
    if cluster is None:
        (data_folder / "loket.db").write_bytes(gzip.decompress((FOLDER / "sqlite.db.gz").read_bytes()))
        yield f"sqlite:///{data_folder}/loket.db"
        return
    import psycopg

    with cluster.database(migrated=False) as url:
        with psycopg.connect(url) as connection:
            connection.execute(gzip.decompress((FOLDER / "postgres.sql.gz").read_bytes()))
        yield url
