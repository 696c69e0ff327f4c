"""A throwaway PostgreSQL cluster, reached only through a socket in a private folder."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from knowledge_base.storage.database import Database


def programs():
    """The folder of the server's programs, which Debian keeps off PATH; None if they are not installed."""
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    return found and Path(found).resolve().parent


class Cluster:
    def __init__(self):
        self._user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        self._numbers = itertools.count()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="loket-pg-"))
        try:
            if self._user:
                shutil.chown(self.folder, self._user)
            self._run("initdb", "--username=loket", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
            self.start()
            self.execute("CREATE DATABASE migrated")
            Database.open(self.url("migrated")).close()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        # Without fsync a commit still outlives the server's crash, though not the machine's.
        options = f"-c listen_addresses= -c unix_socket_directories={self.folder} -p 5432 -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        """With no checkpoint, so the next start has to recover."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def url(self, name, user="loket"):
        return f"postgresql://{user}@/{name}?host={self.folder}&port=5432"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    @contextmanager
    def database(self, *, migrated=True):
        """The URL of a new database."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {'migrated' if migrated else 'template0'}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _run(self, program, *arguments):
        command = [programs() / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, user=self._user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
