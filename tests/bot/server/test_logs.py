import subprocess
import sys
from pathlib import Path

LOSES_ITS_CONNECTION = """
import sys
from bot.server.logs import start_logging
from knowledge_base.storage.database import Database, DatabaseUnavailable

start_logging()
database = Database.open(sys.argv[1])
try:
    with database.read() as reading:
        backend = reading.exec_driver_sql("SELECT pg_backend_pid()").scalar_one()
        with reading.exec_driver_sql("SELECT generate_series(1, 9)", execution_options={"yield_per": 2}):
            with database.read() as other:
                other.exec_driver_sql(f"SELECT pg_terminate_backend({backend}, 5000)")
except DatabaseUnavailable:
    print("unavailable")
"""


def test_outage_while_rows_are_streamed_is_reported_without_a_traceback(postgres):
    with postgres.database() as url:
        command = [sys.executable, "-c", LOSES_ITS_CONNECTION, url]
        done = subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("unavailable\n", "")
