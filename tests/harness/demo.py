"""The demo API, with its database open for comparison."""

import contextlib
import sqlite3
import sys

from harness.client import fetch
from harness.process import Server, free_port


class Demo(Server):
    def __init__(self, folder):
        port = free_port()
        super().__init__([sys.executable, "-m", "demo", "serve", "--port", port, "--data", folder], port)
        self.url = f"{self.origin}/api"
        self.token = (folder / "token").read_text().strip()
        self.database = folder / "demo.sqlite3"

    def request(self, path, method="GET"):
        """Asks the API itself, as the service user."""
        return fetch(method, f"{self.url}/{path}", headers={"Authorization": f"Token {self.token}"})

    def query(self, sql, *values):
        with contextlib.closing(sqlite3.connect(self.database)) as database:
            return database.execute(sql, values).fetchall()

    def column(self, sql, *values):
        return [row[0] for row in self.query(sql, *values)]
