import shutil

import pytest

from knowledge_base.storage import migrations

NEXT_MIGRATION = """
from alembic import op

revision, down_revision = "9000", "{latest}"

def upgrade():
    op.execute("INSERT INTO preferences (id, value) VALUES ('upgraded', 'once')")
"""


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Call it to install a release with one more migration, which fails if it is run twice. It returns their folder."""

    def install():
        folder = shutil.copytree(migrations.FOLDER, tmp_path / "migrations")
        (folder / "versions/9000_next.py").write_text(NEXT_MIGRATION.format(latest=migrations.known_versions()[-1]))
        monkeypatch.setattr(migrations, "FOLDER", folder)
        return folder

    return install
