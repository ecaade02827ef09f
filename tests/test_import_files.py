"""Descriptions in many files: `$ref` stays inside the description's folder or origin."""

import json
import os
import tomllib

import pytest

from harness import DIST, Response
from harness.openapi import description, operation, parameter
from harness.packages import run

SECRET = "import-secret-77c2"


def run_import(folder, source, *options, status=0):
    return run(DIST / "porthole", "import", source, "-o", "catalog.toml", *options, cwd=folder, status=status)


def tools(folder):
    return {tool["name"]: tool for tool in tomllib.loads((folder / "catalog.toml").read_text())["tool"]}


def referring(reference):
    return description({"/ok": operation("ok"), "/other": {"$ref": reference}})


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value))


def many_files(count):
    """Each operation has a file in a folder of its own, and all share one parameter."""
    files = {f"/spec/op {n}/get.yaml": operation(f"list_{n}", {"$ref": "../shared.yaml#/size"}) for n in range(count)}
    files["/spec/shared.yaml"] = {"size": parameter("size", "integer")}
    files["/spec/api.json"] = description({f"/t{n}": {"$ref": f"op {n}/get.yaml"} for n in range(count)})
    return files


def test_hundreds_of_files_are_read_from_the_descriptions_folder(tmp_path):
    for name, value in many_files(300).items():
        write(tmp_path / name[1:], value)
    assert "Read 302 files" in run_import(tmp_path, "spec/api.json")
    assert [tool["args"] for tool in tools(tmp_path).values()] == [{"size": "integer"}] * 300


def test_a_reference_may_have_the_separator_of_windows(tmp_path):
    write(tmp_path / "paths/other.json", operation("other"))
    write(tmp_path / "api.json", referring(".\\paths\\other.json"))
    run_import(tmp_path, "api.json")
    assert "other" in tools(tmp_path)


def test_each_file_is_fetched_once_from_the_origin_with_the_header(tmp_path, upstream):
    files = many_files(50)
    upstream.script(lambda request: Response(files[request.path.replace("%20", " ")]))
    run_import(tmp_path, f"{upstream.origin}/spec/api.json", "-H", f"X-Key: {SECRET}")
    assert [tool["args"] for tool in tools(tmp_path).values()] == [{"size": "integer"}] * 50
    assert [request.headers["X-Key"] for request in upstream.requests] == [SECRET] * 52


@pytest.mark.parametrize(
    "reference",
    ["../out.json", "%2e%2e/out.json", "{root}/out.json", "file://{root}/out.json", "link.json", "up/out.json"],
)
def test_no_reference_or_link_leads_out_of_the_folder(tmp_path, reference):
    write(tmp_path / "out.json", operation("outside"))
    write(tmp_path / "spec/api.json", referring(reference.format(root=tmp_path)))
    (tmp_path / "spec/link.json").symlink_to("../out.json")
    (tmp_path / "spec/up").symlink_to("..")
    assert "outside the description's folder" in run_import(tmp_path, "spec/api.json")
    assert list(tools(tmp_path)) == ["ok"]


def test_a_link_inside_the_folder_is_followed_and_a_pipe_is_not_waited_for(tmp_path):
    write(tmp_path / "real/get.json", operation("inside"))
    (tmp_path / "link.json").symlink_to("real/get.json")
    os.mkfifo(tmp_path / "pipe")
    write(tmp_path / "api.json", description({"/a": {"$ref": "link.json"}, "/b": {"$ref": "pipe"}}))
    assert "not a regular file" in run_import(tmp_path, "api.json")
    assert list(tools(tmp_path)) == ["inside"]


def test_a_file_on_disk_fetches_nothing(tmp_path, elsewhere):
    write(tmp_path / "api.json", referring(f"{elsewhere.origin}/get.json"))
    assert "outside the description's folder" in run_import(tmp_path, "api.json")
    assert elsewhere.requests == []


def test_no_reference_or_redirect_leads_to_another_origin_or_to_the_disk(tmp_path, upstream, elsewhere):
    write(tmp_path / "local.json", operation("local"))
    references = [
        "moved",
        f"{elsewhere.origin}/a",
        elsewhere.origin.removeprefix("http:"),
        (tmp_path / "local.json").as_uri(),
    ]
    spec = description({"/ok": operation("ok")} | {f"/t{n}": {"$ref": it} for n, it in enumerate(references)})
    moved = Response(status=302, headers={"Location": f"{elsewhere.origin}/b"})
    upstream.script(lambda request: Response(spec) if request.path == "/api.json" else moved)
    assert "4 unusable" in run_import(tmp_path, f"{upstream.origin}/api.json")
    assert (list(tools(tmp_path)), elsewhere.requests) == (["ok"], [])


def test_references_start_from_where_a_redirect_ended(tmp_path, upstream):
    replies = {
        "/api.json": Response(referring("get.json")),
        "/get.json": Response(status=301, headers={"Location": "/v2/get.json"}),
        "/v2/get.json": Response(operation("moved", {"$ref": "size.json"})),
        "/v2/size.json": Response(parameter("size", "integer")),
    }
    upstream.script(lambda request: replies[request.path])
    run_import(tmp_path, f"{upstream.origin}/api.json")
    assert tools(tmp_path)["moved"]["args"] == {"size": "integer"}


@pytest.mark.parametrize(("answer", "status"), [(404, 0), (503, 1)])
def test_a_missing_file_costs_its_operation_and_a_failing_server_the_import(tmp_path, upstream, answer, status):
    spec = Response(referring(f"get.json?key={SECRET}"))
    upstream.script(lambda request: spec if request.path == "/api.json" else Response(status=answer))
    printed = run_import(tmp_path, f"{upstream.origin}/api.json", status=status)
    assert str(answer) in printed
    assert SECRET not in printed
    assert (tmp_path / "catalog.toml").exists() == (status == 0)


def test_the_limit_is_for_all_files_together(tmp_path):
    write(tmp_path / "api.json", description({"/a": {"$ref": "a"}, "/b": {"$ref": "b"}}))
    for name in "ab":
        with open(tmp_path / name, "wb") as half:
            half.truncate(33 * 2**20)
    assert "64 MiB" in run_import(tmp_path, "api.json", status=1)
