import subprocess
import sys
from contextlib import ExitStack, closing

import pytest

from bot.answering.resources import open_database
from bot.settings import Settings
from knowledge_base.backups import files
from knowledge_base.errors import LoketError
from knowledge_base.storage.database import Database
from knowledge_base.storage.engines import engine_for
from knowledge_base.storage.migrations import known_versions, version_of

OPEN_ON_CUE = """
import pathlib, sys, alembic.command
from knowledge_base.storage import migrations
from bot.answering.resources import open_database
from bot.settings import Settings
migrations.FOLDER = pathlib.Path(sys.argv[2])
print(flush=True)
sys.stdin.read()
open_database(Settings(database_url=sys.argv[1], data=sys.argv[3])).close()
"""


@pytest.fixture
def blank(request, tmp_path):
    """The URL of a database with no tables."""
    if request.config.getoption("postgres"):
        with request.getfixturevalue("postgres").database(migrated=False) as url:
            yield url
    else:
        yield f"sqlite:///{tmp_path}/loket.db"


def version_at(url):
    with closing(Database(engine_for(url))) as database, database.read() as transaction:
        return version_of(transaction)


@pytest.mark.parametrize("old", [False, True], ids=["new", "old"])
def test_processes_that_start_together_migrate_once(blank, old, next_release, tmp_path):
    if old:
        Database.open(blank).close()
    command = [sys.executable, "-c", OPEN_ON_CUE, blank, next_release(), tmp_path]
    with ExitStack() as stack:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        processes = [stack.enter_context(subprocess.Popen(command, text=True, **pipes)) for _ in range(3)]
        for process in processes:
            process.stdout.readline()
        for process in processes:
            process.stdin.close()
        said = "".join(process.stderr.read() for process in processes)
    assert [process.returncode for process in processes] == [0, 0, 0], said
    assert said.count("Upgraded the database") == old
    assert version_at(blank) == known_versions()[-1]
    assert len(files.listed(tmp_path / "backups", files.BackupKind.BEFORE_UPGRADE)) == old


def test_database_is_not_upgraded_without_a_backup(blank, next_release, tmp_path):
    settings = Settings(data=tmp_path, database_url=blank)
    open_database(settings).close()
    old = version_at(blank)
    next_release()
    (tmp_path / "backups").write_text("in the way")
    with pytest.raises(LoketError, match="Cannot write the backup"):
        open_database(settings)
    assert version_at(blank) == old
    (tmp_path / "backups").unlink()
    open_database(settings).close()
    ((_, kept),) = files.listed(tmp_path / "backups", files.BackupKind.BEFORE_UPGRADE)
    with files.reading(kept, tmp_path) as backup, backup.read() as transaction:
        assert version_of(transaction) == old != version_at(blank)


def test_sqlite_file_is_private(tmp_path):
    Database.open_file(tmp_path / "loket.db").close()
    assert (tmp_path / "loket.db").stat().st_mode & 0o777 == 0o600


def test_old_sqlite_is_refused_in_one_line(loket, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    result = loket("serve", "--port", 0)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "needs SQLite 3.35" in result.stderr


@pytest.mark.parametrize(
    "url", ["rahasia", "mysql://a:rahasia@127.0.0.1/b", "postgresql://a:b@rahasia@127.0.0.1/c", "sqlite://"]
)
def test_unusable_url_says_what_one_looks_like_and_hides_the_password(url):
    with pytest.raises(LoketError, match="must look like") as refusal:
        Database.open(url)
    assert "rahasia" not in str(refusal.value)


def test_postgres_password_can_be_in_the_env_file(postgres, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PGPASSWORD", "")  # so that it is removed afterwards
    with postgres.database() as url:
        (tmp_path / ".env").write_text(f"LOKET_DATABASE_URL={url}\nPGPASSWORD=rahasia\n")
        with closing(open_database(Settings(data=tmp_path))) as database, database.read() as transaction:
            assert transaction.connection.driver_connection.info.password == "rahasia"


def test_postgres_that_is_not_set_up_gets_one_line(postgres):
    postgres.execute("CREATE USER guest")
    with postgres.database(migrated=False) as url, pytest.raises(LoketError, match="which its user owns"):
        Database.open(url.replace("postgresql://loket@", "postgres://guest@"))
    with pytest.raises(LoketError, match='"missing" does not exist') as refusal:
        Database.open(postgres.url("missing", user="loket:rahasia"))
    assert "rahasia" not in str(refusal.value)
