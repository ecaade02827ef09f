"""The mask in the built component: in front of a real Datasette, and on replies of 30 MB."""

import contextlib
import json
import sqlite3
import sys
from types import SimpleNamespace

import pytest

from harness import UPSTREAM_TOKEN, Gateway, Server, free_port, pack

MASK = "[redacted]"


class TestDatasette:
    COUNT = 250
    CATALOG = """
        version = 1
        upstream.auth = "none"
        results.hide = ["iban"]
        tool = [
          { name = "list_users", description = "Users.", path = "app/users.json", args = { params = "object" } },
          { name = "list_settings", description = "Settings.", path = "app/settings.json" },
          { name = "export_users", description = "Users as CSV.", path = "app/users.csv?_stream=on" },
        ]
    """

    @pytest.fixture(scope="class")
    @classmethod
    def app(cls, tmp_path_factory):
        folder, port = tmp_path_factory.mktemp("app"), free_port()
        with contextlib.closing(sqlite3.connect(folder / "app.db")) as database, database:
            database.execute("CREATE TABLE users (id INTEGER PRIMARY KEY, note, password_hash, iban, backup)")
            users = [(n, "Password reset", "planted", "planted", "s3://me:planted@vault/a") for n in range(cls.COUNT)]
            database.executemany("INSERT INTO users VALUES (?, ?, ?, ?, ?)", users)
            database.execute("CREATE TABLE settings (name TEXT PRIMARY KEY, value)")
            database.executemany("INSERT INTO settings VALUES (?, ?)", [("smtp_pass", "planted"), ("theme", "dark")])
        command = [sys.executable, "-m", "datasette", "serve", folder / "app.db", "--host", "127.0.0.1", "--port", port]
        with Server(command, port) as server:
            api = SimpleNamespace(url=server.origin, token="unused")
            with Gateway(api, component=pack(cls.CATALOG, folder), MAX_RESULT_CHARS=4000) as gateway:
                yield gateway

    def users(self):
        return [[n, "Password reset", MASK, MASK, f"s3://me:{MASK}@vault/a"] for n in range(self.COUNT)]

    def test_columns_are_masked_on_every_page(self, app):
        assert [row for result in app.walk("list_users") for row in result.data["rows"]] == self.users()

    def test_a_row_that_names_a_credential_hides_its_value(self, app):
        assert app.call("list_settings").data["rows"] == [["smtp_pass", MASK], ["theme", "dark"]]

    def test_its_csv_is_masked_in_every_part(self, app):
        lines = "".join(result.text for result in app.walk("export_users")).splitlines()
        assert [line.split(",") for line in lines[1:]] == [[str(cell) for cell in row] for row in self.users()]

    def test_sql_sees_the_same(self, app):
        answer = app.call("run_sql", sql="SELECT * FROM list_users LIMIT 1 OFFSET 200").text
        assert answer.count(MASK) == 3
        assert "planted" not in answer

    @pytest.mark.parametrize(
        "params",
        [
            {"password_hash__startswith": "p"},
            {"_sort": "iban"},
            {"_where": "password_hash > 'a'"},
            {"_facet": "password_hash"},
            {"backup__contains": "s3://me:p"},
        ],
        ids=str,
    )
    def test_its_filters_cannot_spell_a_secret_out(self, app, params):
        assert "Nothing was sent" in app.call("list_users", params=params).error


SIZE = 30_000_000


def filled(start, piece, end):
    return start + piece * (SIZE // len(piece)) + end


SHAPES = {
    "a row of short secrets": ("json", '{"id":1,"name":"a","secrets":[', '"a",', '"a"]}'),
    "a row of numbers to hide": ("json", '{"id":1,"name":"a","password":{', '"otp":1,', '"otp":1}}'),
    "a row of names and values": ("json", '{"id":1,', '"name":"pwd","value":1,', '"a":1}'),
    "a named value": ("json", '{"value":"', "planted ", '","name":"DB_PASSWORD"}'),
    "an envelope of secrets": ("json", '{"results":[{"id":1}],"next":null,"tokens":{"a":[', '"a",', '"a"]}}'),
    "an envelope of one object": ("json", '{"results":[{"id":1}],"next":null,"meta":{', '"otp":1,', '"a":1}}'),
    "an envelope of many members": ("json", '{"results":[{"id":1}],"next":null,', '"otp":1,', '"a":1}'),
    "millions of tiny rows": ("json", '{"count":9,"results":[', '{"otp":1},', "{}]}"),
    "millions of arguments": ("json", "[", '"-u","a:b",', '"a"]'),
    "a string of secrets": ("json", '{"id":1,"log":"', r"pwd=planted\n", '"}'),
    "a string with escapes": ("json", f'{{"id":1,"log":"{UPSTREAM_TOKEN}', r"caf\u00e9 \/ \"a\" ", '"}'),
    "JSON in a string": ("json", '{"id":1,"doc":"[', r"{\"token\":\"planted\"},", '1]"}'),
    "rows before their columns": ("json", '{"rows":[', '[1,"planted"],', '[1,2]],"columns":["id","token"]}'),
    "a header of many columns": ("json", '{"rows":[["planted"]],"columns":["pwd",', '"a",', '"a"]}'),
    "CSV": ("csv", "id,password\n", "1,planted\n", ""),
    "CSV in one row": ("csv", "id,password\n1,", "a,", "planted\n"),
    "a log": ("plain", "", "INFO login user=ana password=planted\n", ""),
    "a log in one line": ("plain", "", "pwd=planted %3D ", ""),
}


class TestMemory:
    def limited(self, serve, **settings):
        return serve(flags=["-W", f"max-memory-size={3 * SIZE}"], **settings)

    @pytest.mark.parametrize("shape", SHAPES)
    def test_every_shape_of_30_mb_takes_at_most_three_times_that(self, serve, upstream, shape):
        form, *parts = SHAPES[shape]
        body, gateway = filled(*parts), self.limited(serve)
        for status in [200, 500]:
            upstream.reply(body, status, type="application/json" if form == "json" else f"text/{form}")
            result = gateway.call("get_user", pk=1)
            if result.blocks[0] == parts[0].split("1,")[0]:  # A header, and then a row that is too long.
                result = gateway.call("get_user", pk=1, cursor=result.note["next_cursor"])
            text = result.blocks[0]
            assert MASK in text
            assert "planted" not in text
            if (form, status) == ("json", 200):
                json.loads(text)

    def test_so_does_an_envelope_that_is_too_wide_at_every_level(self, serve, upstream):
        inner = '"a":{' + '"otp":1,' * 2000 + '"b":1},'
        upstream.reply(filled('{"results":[{"id":1}],"next":null,"meta":{', inner, '"b":1}}'), type="application/json")
        assert self.limited(serve).call("get_user", pk=1).data == {"results": [{"id": 1}]}

    @pytest.mark.parametrize("shape", ["CSV", "a log"])
    def test_so_does_a_text_that_is_returned_whole(self, serve, upstream, shape):
        form, start, line, _ = SHAPES[shape]
        body = filled(start, line.replace("planted", "planted123"), "")
        upstream.reply(body, type=f"text/{form}")
        text = self.limited(serve, MAX_RESULT_CHARS=2 * SIZE).call("get_user", pk=1).text
        assert text == body.replace("planted123", MASK)
