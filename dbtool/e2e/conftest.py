import databases
import pytest


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def db(request, tmp_path_factory):
    database = databases.create(request.param, tmp_path_factory.mktemp("db"))
    yield database
    database.drop()


@pytest.fixture
def server(db):
    """The database, if it is a server's."""
    if db.engine == "sqlite":
        pytest.skip("SQLite has no server")
    return db
