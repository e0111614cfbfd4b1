"""Throwaway databases, and direct access to them that bypasses the tool."""

import os
import sqlite3
import subprocess
import uuid
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import psycopg
import pymysql
from pymysql.constants import CLIENT

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "features/src/test/resources/dev/sqlguard/features/sql"


class Sqlite:
    engine = dialect = "sqlite"

    def __init__(self, folder):
        self.file = folder / "shop.db"
        self.url = f"jdbc:sqlite:{self.file}"

    def connect(self):
        return sqlite3.connect(self.file, isolation_level=None, timeout=1)

    def run(self, script):
        with closing(self.connect()) as connection:
            connection.executescript(script)

    def rows(self, query):
        with closing(self.connect()) as connection:
            return connection.execute(query).fetchall()

    def dump(self):
        return self.file.read_bytes(), sorted(self.file.parent.glob("shop.db*"))

    def drop(self):
        self.file.unlink()


class Server:
    """A new database on a server that `.ci/databases start` has announced."""

    def __init__(self):
        given = urlsplit(os.environ[f"SQLGUARD_TEST_{self.engine.upper()}_URL"][len("jdbc:") :])
        settings = parse_qs(given.query)
        self.port, self.user, self.password = given.port, *settings["user"], *settings["password"]
        self.home = given.path[1:]
        self.name = "shop" + uuid.uuid4().hex[:8]
        self.run(f"CREATE DATABASE {self.name}", self.home)
        self.url = self.url_for(self.user, self.password)

    def url_for(self, user, password):
        where = f"jdbc:{self.scheme}://127.0.0.1:{self.port}/{self.name}"
        return f"{where}?user={user}" + (f"&password={password}" if password else "")

    def run(self, script, database=None):
        with closing(self.connect(database)) as connection, connection.cursor() as cursor:
            cursor.execute(script)
            while cursor.nextset():
                pass

    def rows(self, query):
        with closing(self.connect()) as connection, connection.cursor() as cursor:
            cursor.execute(query)
            return list(cursor.fetchall())

    def turn(self, way):
        subprocess.run([ROOT / ".ci/databases", way, self.engine], check=True)


class Postgresql(Server):
    engine = dialect = scheme = "postgresql"

    def connect(self, database=None):
        return psycopg.connect(
            host="127.0.0.1",
            port=self.port,
            user=self.user,
            password=self.password,
            dbname=database or self.name,
            autocommit=True,
        )

    def sessions(self):
        """How many connections the tool has open."""
        mine = f"datname = '{self.name}' AND application_name = 'sqlguard'"
        return self.rows(f"SELECT count(*) FROM pg_stat_activity WHERE {mine}")[0][0]

    def dump(self):
        relations = self.rows(
            "SELECT relname, relkind, relispopulated, obj_description(oid) FROM pg_class"
            " WHERE relnamespace = 'public'::regnamespace ORDER BY 1"
        )
        filled = [name for name, kind, full, _ in relations if kind in "rSm" and full]
        return relations, [
            self.rows(query)
            for query in [f"SELECT * FROM {name} ORDER BY 1" for name in filled]
            + [
                "SELECT oid FROM pg_largeobject_metadata",
                "SELECT slot_name FROM pg_replication_slots",
                "SELECT name, setting FROM pg_file_settings",
                "SELECT objid FROM pg_locks WHERE locktype = 'advisory'",
            ]
        ]

    def drop(self):
        self.run(f"DROP DATABASE {self.name} WITH (FORCE)", self.home)


class Mariadb(Server):
    engine = "mariadb"
    dialect = scheme = "mysql"

    def connect(self, database=None):
        return pymysql.connect(
            host="127.0.0.1",
            port=self.port,
            user=self.user,
            password=self.password,
            database=database or self.name,
            autocommit=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
            ssl_disabled=True,
        )

    def run(self, script, database=None):
        # The server finds the end of a routine's body itself; DELIMITER is for its shell.
        lines = [line for line in script.splitlines() if not line.startswith("DELIMITER")]
        super().run("\n".join(lines).replace("END//", "END;"), database)

    def sessions(self):
        """How many connections the tool has open."""
        others = f"db = '{self.name}' AND id <> CONNECTION_ID()"
        return self.rows(f"SELECT count(*) FROM information_schema.processlist WHERE {others}")[0][
            0
        ]

    def dump(self):
        return [
            (self.rows(f"SHOW CREATE TABLE {name}"), self.rows(f"SELECT * FROM {name} ORDER BY 1"))
            for (name,) in self.rows("SHOW TABLES")
        ]

    def drop(self):
        self.run(f"DROP DATABASE {self.name}", self.home)


def create(engine, folder):
    """A database that holds the fixture of effects.jsonl."""
    database = (
        Sqlite(folder)
        if engine == "sqlite"
        else Postgresql()
        if engine == "postgresql"
        else Mariadb()
    )
    database.run((CASES / f"differential/fixture-{database.dialect}.sql").read_text())
    return database
