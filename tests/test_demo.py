"""The demo is a fair stand-in for a real API: it asks for a token, and its service user cannot write."""

import pytest

from harness import fetch


def test_a_request_without_a_token_is_refused(demo):
    assert fetch("GET", f"{demo.url}/clients/").status == 401


@pytest.mark.parametrize(
    ("method", "path"), [("POST", "clients/"), ("PUT", "tasks/1/"), ("PATCH", "invoices/1/"), ("DELETE", "payments/1/")]
)
def test_the_service_user_cannot_write(demo, method, path):
    assert demo.request(path, method).status == 403


@pytest.mark.parametrize(
    ("path", "parameter"),
    [("invoices/", "page=2"), ("payments/", "offset=50"), ("contracts/1/hours/?page_size=2", "cursor=")],
)
def test_each_paging_style_of_drf_is_in_use(demo, path, parameter):
    assert parameter in demo.request(path).json["next"]


def test_it_holds_thousands_of_invoices(demo):
    assert demo.request("invoices/").json["count"] >= 2000


def test_its_schema_is_made_without_warnings(demo):
    paths = demo.request("schema/?format=json").json["paths"]
    assert sum("get" in item for item in paths.values()) == 17
    assert "Warning" not in demo.log
    assert "Error" not in demo.log
