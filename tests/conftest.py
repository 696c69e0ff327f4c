import gc
import os
import shutil
from contextlib import ExitStack, closing, contextmanager
from importlib.util import find_spec

import pytest
from click.testing import CliRunner
from hypothesis import settings
from platformdirs import user_cache_path

from knowledge_base.storage.database import Database
from nlu.models.embedding_cache import EmbeddingCache
from nlu.models.loading import load_models
from tests.support.postgres import Cluster, programs
from tests.support.server import no_telegram

# With no graphics card, Chromium would imitate one, and draw each page at several times the cost.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-gpu-rasterization", "--disable-software-rasterizer"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run on a throwaway PostgreSQL in place of SQLite")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would look through every imported module and collected test


@pytest.fixture(scope="session", autouse=True)
def _no_real_settings(tmp_path_factory):
    """The developer's own variables and .env file could name a real database or bot."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("LOKET_")]:
            patch.delenv(name)
        patch.setenv("LOKET_TELEGRAM_API_URL", no_telegram())
        patch.setenv("LOKET_WHATSAPP_API_URL", no_telegram())
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def models():
    return load_models(cache_dir=user_cache_path("loket"))


@pytest.fixture(scope="session")
def runtime(models, tmp_path_factory):
    from bot.answering.resources import Runtime

    embeddings = EmbeddingCache(models.encoder, tmp_path_factory.mktemp("embeddings"))
    return Runtime(models, embeddings, care_encoder=models.encoder)


@pytest.fixture(scope="session")
def empty_database_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "loket.db"
    Database.open_file(path).close()
    return path


@pytest.fixture
def data_folder(tmp_path):
    return tmp_path / "data"


@pytest.fixture(scope="session")
def postgres(pytestconfig):
    if not (programs() and find_spec("psycopg")):
        missing = pytest.fail if pytestconfig.getoption("postgres") else pytest.skip
        missing("needs PostgreSQL's server programs and the postgres extra")
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def empty_base(request, empty_database_file):
    """Opens an empty base for a data folder, on the database that this run is for."""
    cluster = request.getfixturevalue("postgres") if request.config.getoption("postgres") else None

    @contextmanager
    def opened(folder):
        folder.mkdir(exist_ok=True)
        with ExitStack() as stack:
            if cluster:
                url = stack.enter_context(cluster.database())
                stack.enter_context(pytest.MonkeyPatch.context()).setenv("LOKET_DATABASE_URL", url)
            else:
                url = f"sqlite:///{shutil.copy(empty_database_file, folder)}"
            yield stack.enter_context(closing(Database.open(url)))

    return opened


@pytest.fixture
def database(data_folder, empty_base):
    """An empty base, and the one that the `loket` fixture and a `Server` on `data_folder` use."""
    with empty_base(data_folder) as opened:
        yield opened


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The sample university, as a snapshot."""
    from bot.sample.demo import load_sample
    from knowledge_base.content.snapshot import take_snapshot

    with closing(Database.open_file(tmp_path_factory.mktemp("sample") / "loket.db")) as opened:
        load_sample(opened)
        return take_snapshot(opened)


@pytest.fixture(scope="session")
def builder(runtime):
    """Shared, so that tests on the same base build it once."""
    from bot.answering.building import Builder

    return Builder(runtime)


@pytest.fixture
def live_base(database, builder):
    """The live base of the sample university. After an edit, call `refresh`."""
    from bot.answering.live_base import LiveBase
    from bot.sample.demo import load_sample

    load_sample(database)
    return LiveBase.on(database, builder)


@pytest.fixture
def loket(data_folder):
    """Runs the real command line in this process. An exception that would print a traceback fails the test."""
    from bot.cli import main

    def run(*arguments, input=None, **variables):
        environment = {"LOKET_DATA": str(data_folder), **variables}
        return CliRunner().invoke(main, list(map(str, arguments)), input, environment, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def browser():
    """Lasts one module, because Playwright holds this thread's event loop while it is open."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        yield launched
        launched.close()
