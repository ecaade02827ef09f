"""`porthole call` and `porthole sql`."""

import contextlib
import json
import os
import pty
import subprocess

import pytest

from harness import UPSTREAM_TOKEN, Response
from harness.hosts import DEFAULT_CATALOG
from harness.native import PORTHOLE, catalog_in, command, settings
from harness.process import environment

ESCAPES = "\x1b]0;title\x07 \x9b2J \rover"


@pytest.fixture
def run(tmp_path, upstream):
    """Runs a subcommand on a small catalog in front of `upstream`."""
    catalog = catalog_in(tmp_path)
    return lambda name, *arguments, **how: command(name, catalog, *arguments, **settings(upstream) | how)


@pytest.fixture
def ask_demo(demo):
    env = {"SWAPPS_API_BASE_URL": demo.url, "SWAPPS_API_TOKEN": demo.token}
    return lambda name, *arguments: command(name, DEFAULT_CATALOG, *arguments, "--env-file", os.devnull, **env)


def whole(rows):
    return {"count": len(rows), "next": None, "results": rows}


def assert_harmless(done):
    assert "title" in done.stdout + done.stderr
    assert not {"\x1b", "\x07", "\x9b"} & set(done.stdout + done.stderr)
    assert "\nover" not in done.stdout + done.stderr  # Python reads a lone CR as a line's end.


class TestCall:
    def test_the_result_goes_to_standard_output_and_the_note_to_standard_error(self, ask_demo, demo):
        done = ask_demo("call", "list_contracts", '{"params": {"page_size": 2}}')
        assert json.loads(done.stdout)["results"] == demo.request("contracts/?page_size=2").json["results"]
        cursor = json.loads(done.stderr)["next_cursor"]
        done = ask_demo("call", "list_contracts", json.dumps({"params": {"page_size": 2}, "cursor": cursor}))
        assert json.loads(done.stdout)["results"] == demo.request("contracts/?page_size=2&page=2").json["results"]

    def test_a_long_number_loses_no_digit(self, run, upstream):
        upstream.reply('{"id":123456789012345678901234567890.10}')
        done = run("call", "list_rows", '{\n"params": {"id": 123456789012345678901234567890}}')
        assert upstream.only.params == {"id": "123456789012345678901234567890"}
        assert done.stdout == '{"id":123456789012345678901234567890.10}\n'

    @pytest.mark.parametrize(
        ("arguments", "words"), [(["list_rows"], "HTTP 429"), (["get_row"], "`id`"), (["lst_rows"], "lst_rows")]
    )
    def test_a_tool_error_or_an_unknown_tool_exits_1(self, run, upstream, arguments, words):
        upstream.reply({"detail": f"Not for {UPSTREAM_TOKEN}"}, 429)
        done = run("call", *arguments, status=1)
        assert done.stdout == ""
        assert words in done.stderr
        assert UPSTREAM_TOKEN not in done.stderr

    @pytest.mark.parametrize("arguments", ["id=7", "[7]", '{},"name":"list_rows"'])
    def test_arguments_that_are_no_json_object_are_wrong_usage(self, run, upstream, arguments):
        assert "JSON object" in run("call", "get_row", arguments, status=2).stderr
        assert upstream.requests == []

    @pytest.mark.parametrize("status", [200, 500])
    def test_text_sends_no_escape_code(self, run, upstream, status):
        upstream.reply(ESCAPES, status, type="text/plain; charset=utf-8")
        assert_harmless(run("call", "list_rows", status=int(status != 200)))

    def test_json_sends_no_escape_code_and_keeps_its_meaning(self, run, upstream):
        upstream.reply(json.dumps({"text": ESCAPES}, ensure_ascii=False))
        done = run("call", "get_row", '{"id": 1}')
        assert_harmless(done)
        assert json.loads(done.stdout) == {"text": ESCAPES}


class TestSql:
    def test_json_equals_the_demos_database(self, ask_demo, demo):
        answer = json.loads(ask_demo("sql", "SELECT status, count(*) FROM list_contracts GROUP BY 1", "--json").stdout)
        expected = demo.query("SELECT status, count(*) FROM demo_contract GROUP BY 1")
        assert sorted(map(tuple, answer["rows"])) == sorted(expected)

    def test_a_table_is_aligned_and_what_was_read_is_noted(self, run, upstream):
        upstream.reply(whole([{"id": 1, "city": "東京", "n": 1200}, {"id": 2, "city": "Bogotá", "n": None}]))
        done = run("sql", "-- By city\nSELECT city, n FROM list_rows ORDER BY id")
        assert done.stdout.splitlines() == ["city       n", "------  ----", "東京    1200", "Bogotá  NULL"]
        assert "Read 2 rows of list_rows in 1 page." in done.stderr

    def test_the_note_of_a_result_is_shown(self, run, upstream):
        upstream.reply(whole([{"n": 7}]))
        assert "lost its fraction" in run("sql", "SELECT n / 2 FROM list_rows").stderr

    def test_tables_pass_their_arguments(self, run, upstream):
        upstream.reply(whole([{"id": 5, "state": "open"}]))
        tables = {"open": {"name": "list_rows", "arguments": {"params": {"state": "open"}}}}
        assert run("sql", "SELECT id FROM open", "--tables", json.dumps(tables)).stdout.split() == ["id", "--", "5"]
        assert upstream.only.params["state"] == "open"

    def test_rows_that_were_left_out_and_masked_columns_are_noted(self, run, upstream):
        upstream.reply(whole([{"id": n, "password": "hunter22"} for n in range(200)]))
        done = run("sql", "SELECT id, password FROM list_rows", MAX_RESULT_CHARS="1000")
        shown = len(done.stdout.splitlines()) - 2
        assert f"Left out {200 - shown} more rows" in done.stderr
        assert "password" in done.stderr
        assert "hunter22" not in done.stdout

    def test_the_results_note_is_shown_beside_the_table(self, run, upstream):
        upstream.reply(whole([{"id": 1, "parent": None}, {"id": 2, "parent": 1}]))
        leaves = "SELECT id FROM list_rows WHERE id NOT IN (SELECT parent FROM list_rows)"
        note = json.loads(run("sql", leaves, "--json").stdout)["note"]
        assert "NULL" in note
        assert note in run("sql", leaves).stderr

    def test_a_bad_query_exits_1(self, run):
        done = run("sql", "SELECT * FROM nothing_here", status=1)
        assert (done.stdout, "nothing_here" in done.stderr) == ("", True)

    @pytest.mark.parametrize("options", [[], ["--json"]])
    def test_values_and_names_send_no_escape_code(self, run, upstream, options):
        upstream.reply(whole([{"id": 1, f"a{ESCAPES}": ESCAPES}]))
        assert_harmless(run("sql", "SELECT * FROM list_rows", *options))

    @pytest.fixture
    def slow_list(self, upstream):
        def respond(request):
            page = int(request.params.get("page", 1))
            upstream.pause(0.6)
            more = f"{upstream.url}/rows/?page={page + 1}" if page < 2 else None
            return Response({"count": 2, "next": more, "results": [{"id": page}]})

        upstream.script(respond)

    @pytest.mark.usefixtures("slow_list")
    def test_a_long_read_shows_progress(self, run):
        done = run("sql", "SELECT count(*) FROM list_rows", "--json")
        assert "Reading list_rows: 1 of 2 rows\n" in done.stderr
        assert json.loads(done.stdout)["rows"] == [[2]]

    @pytest.mark.usefixtures("slow_list")
    def test_on_a_terminal_progress_is_wiped_before_the_answer(self, tmp_path, upstream):
        screen, terminal = pty.openpty()
        query = [PORTHOLE, "sql", catalog_in(tmp_path), "SELECT count(*) AS n FROM list_rows"]
        subprocess.run(query, env=environment(**settings(upstream)), stdout=terminal, stderr=terminal, timeout=60)
        os.close(terminal)
        shown = b""
        # Linux reports the end of a terminal as an error.
        with open(screen, "rb", buffering=0) as reader, contextlib.suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
        assert b"\rReading list_rows: 1 of 2 rows\r" in shown
        assert b"  \rn\r\n-\r\n2\r\n" in shown
