"""From an OpenAPI parameter to the bytes that the API receives."""

import json

import pytest

from harness import Gateway
from harness.openapi import array, assert_clients_accept, component, description, operation, parameter

RGB = {"type": "object", "properties": {"R": {"type": "integer"}, "G": {"type": "integer"}}}
VALUES = {"one": ({"type": "string"}, "a b"), "many": (array("string"), ["x", "y,z"]), "keys": (RGB, {"R": 1, "G": 2})}
STYLES = {
    ("query", "form", True): {"one": "?c=a%20b", "many": "?c=x&c=y%2Cz", "keys": "?R=1&G=2"},
    ("query", "form", False): {"one": "?c=a%20b", "many": "?c=x,y%2Cz", "keys": "?c=R,1,G,2"},
    ("query", "spaceDelimited", False): {"many": "?c=x%20y%2Cz", "keys": "?c=R%201%20G%202"},
    ("query", "spaceDelimited", True): {"many": "?c=x&c=y%2Cz"},
    ("query", "pipeDelimited", False): {"many": "?c=x%7Cy%2Cz", "keys": "?c=R%7C1%7CG%7C2"},
    ("query", "deepObject", True): {"keys": "?c%5BR%5D=1&c%5BG%5D=2", "many": "?c%5B%5D=x&c%5B%5D=y%2Cz"},
    ("path", "simple", False): {"one": "/a%20b", "many": "/x,y%2Cz", "keys": "/R,1,G,2"},
    ("path", "simple", True): {"one": "/a%20b", "many": "/x,y%2Cz", "keys": "/R=1,G=2"},
    ("path", "label", False): {"one": "/.a%20b", "many": "/.x,y%2Cz", "keys": "/.R,1,G,2"},
    ("path", "label", True): {"one": "/.a%20b", "many": "/.x.y%2Cz", "keys": "/.R=1.G=2"},
    ("path", "matrix", False): {"one": "/;c=a%20b", "many": "/;c=x,y%2Cz", "keys": "/;c=R,1,G,2"},
    ("path", "matrix", True): {"one": "/;c=a%20b", "many": "/;c=x;c=y%2Cz", "keys": "/;R=1;G=2"},
    ("header", "simple", False): {"one": "a b", "many": "x,y,z", "keys": "R,1,G,2"},
    ("header", "simple", True): {"one": "a b", "many": "x,y,z", "keys": "R=1,G=2"},
}
CASES = {
    f"{place}_{style}_{explode}_{shape}".lower(): (place, style, explode, shape, wire)
    for (place, style, explode), shapes in STYLES.items()
    for shape, wire in shapes.items()
}


def styles_description():
    paths = {}
    for name, (place, style, explode, shape, _) in CASES.items():
        styled = parameter("c", VALUES[shape][0], place, style=style, explode=explode)
        paths[f"/{name}" + ("/{c}" if place == "path" else "")] = operation(name, styled)
    return description(paths)


def shop_description():
    as_json = {"application/json": {"schema": {"type": "array", "items": RGB}}}
    paths = {
        "/racks/": operation(
            "racks",
            parameter("id__in", array("integer"), explode=False),
            parameter("tag", array("string")),
            parameter("f", "object", style="deepObject"),
            parameter("isLive", "boolean"),
            parameter("limit", "integer"),
            parameter("up", "boolean"),
            parameter("name"),
            parameter("site_id", "integer"),
            parameter("fee", "number"),
            parameter("state", {"allOf": [{"$ref": "#/components/schemas/State"}]}),
            parameter("size", {"type": "integer", "nullable": True, "minimum": 2, "exclusiveMinimum": True}),
            {"name": "where", "in": "query", "content": as_json},
        ),
        "/notes/{id}/": operation("note"),
        "/t/{id}": operation("clash", *map(parameter, ["id", "page[size]", "page_size", "born<"])),
        "/own": operation("own", parameter("fields"), parameter("cursor")),
        "/shelves/{shelf}": operation("shelf", parameter("view", "boolean")),
        "/user/{name}": operation("user"),
        "/user/logout": operation("logout"),
    }
    components = {
        "schemas": {"State": {"type": "string", "enum": ["active", "planned"]}},
        "parameters": {"Shelf": parameter("shelf", "integer", "path", required=True)},
    }
    whole = description(paths, components=components)
    whole["paths"]["/shelves/{shelf}"]["parameters"] = [{"$ref": "#/components/parameters/Shelf"}, parameter("view")]
    return whole


@pytest.fixture(scope="module")
def styles(shared_upstream, tmp_path_factory):
    with Gateway(shared_upstream, component=component(styles_description(), tmp_path_factory.mktemp("styles"))) as it:
        yield it


@pytest.fixture(scope="module")
def shop_component(tmp_path_factory):
    return component(shop_description(), tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="module")
def shop(shared_upstream, shop_component):
    with Gateway(shared_upstream, component=shop_component) as it:
        yield it


def schema_of(gateway, name):
    return next(tool["inputSchema"] for tool in gateway.tools() if tool["name"] == name)


@pytest.mark.parametrize("name", CASES)
def test_every_style_goes_on_the_wire(styles, upstream, name):
    place, _, _, shape, wire = CASES[name]
    assert styles.call(name, c=VALUES[shape][1]).data == {"ok": True}
    if place == "header":
        assert (upstream.only.target, upstream.only.headers["c"]) == (f"/api/{name}", wire)
    else:
        assert upstream.only.target == f"/api/{name}{wire}"


def test_swagger_collection_formats(serve, upstream, tmp_path):
    formats = {"a": {}, **{name: {"collectionFormat": name} for name in ["csv", "ssv", "tsv", "pipes", "multi"]}}
    parameters = [{"name": name, "in": "query", **array("integer"), **how} for name, how in formats.items()]
    swagger = {"swagger": "2.0", "paths": {"/t": {"get": operation("t", *parameters)}}}
    serve(component=component(swagger, tmp_path)).call("t", **{name: [1, 2] for name in formats})
    assert upstream.only.query == "a=1,2&csv=1,2&ssv=1%202&tsv=1%092&pipes=1%7C2&multi=1&multi=2"


@pytest.mark.parametrize(
    ("arguments", "query"),
    [
        ({"id__in": [4, 9], "tag": ["x", "y"]}, "id__in=4,9&tag=x&tag=y"),
        ({"f": {"age": 3}}, "f%5Bage%5D=3"),
        ({}, ""),
        ({"isLive": None}, ""),
        ({"isLive": True}, "isLive=true"),
        ({"limit": "5", "up": "false", "tag": '["x","y"]', "name": "[1]"}, "limit=5&up=false&tag=x&tag=y&name=%5B1%5D"),
        ({"limit": 12.0}, "limit=12"),
        ({"limit": 2**64 + 1, "fee": "0.10000000000000000001"}, f"limit={2**64 + 1}&fee=0.10000000000000000001"),
        ({"where": '[{"R": 1}]'}, "where=%5B%7B%22R%22%3A1%7D%5D"),
    ],
)
def test_values_are_read_by_their_declared_type(shop, upstream, arguments, query):
    assert shop.call("racks", **arguments).data == {"ok": True}
    assert upstream.only.target == "/api/racks/" + (query and f"?{query}")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"limit": "five"}, ["limit", "integer"]),
        ({"site_id__in": [2, 3]}, ["`site_id__in`", "`site_id`"]),
        ({"state": "activ"}, ["nearest is `active`"]),
        ({"size": 2}, ["above 2"]),
    ],
)
def test_a_wrong_argument_is_explained_and_nothing_is_sent(shop, upstream, arguments, words):
    error = shop.call("racks", **arguments).error
    assert all(word in error for word in words), error
    assert upstream.requests == []


@pytest.mark.parametrize(("id", "path"), [("n?all=1#z", "n%3Fall%3D1%23z"), ("é 5%", "%C3%A9%205%25")])
def test_a_path_argument_is_encoded(shop, upstream, id, path):
    shop.call("note", id=id)
    assert upstream.only.target == f"/api/notes/{path}/"


@pytest.mark.parametrize("id", ["..", ".", "", "../keys"])
def test_a_path_argument_cannot_leave_its_place(shop, upstream, id):
    assert "`id`" in shop.call("note", id=id).error
    assert upstream.requests == []


@pytest.mark.parametrize("name", ["logout", "LogOut", "logout.json"])
def test_a_path_argument_cannot_reach_a_held_back_sibling(shop, upstream, name):
    assert "`name`" in shop.call("user", name=name).error
    assert upstream.requests == []


@pytest.mark.parametrize(("base", "path"), [("/inv", "/inv/racks/"), ("/inv/", "/inv/racks/"), ("/", "/racks/")])
def test_the_path_is_appended_to_the_base_url(serve, upstream, shop_component, base, path):
    serve(upstream.origin + base, component=shop_component).call("racks")
    assert upstream.only.target == path


def test_listed_schemas_are_flat_and_valid(shop, styles):
    for tool in shop.tools() + styles.tools():
        assert_clients_accept(tool)
    properties = schema_of(shop, "racks")["properties"]
    assert properties["state"] == {"type": "string", "enum": ["active", "planned"]}
    assert properties["size"] == {"type": "integer", "exclusiveMinimum": 2}
    assert "$ref" not in json.dumps(shop.tools())


def test_a_path_items_parameters_apply_and_the_operations_own_win(shop):
    schema = schema_of(shop, "shelf")
    assert schema["required"] == ["shelf"]
    assert [schema["properties"][name]["type"] for name in ("shelf", "view")] == ["integer", "boolean"]


def test_renamed_arguments_keep_their_names_on_the_wire(shop, upstream):
    names = [name for name in schema_of(shop, "clash")["properties"] if name not in ("fields", "cursor")]
    shop.call("clash", **{name: str(position) for position, name in enumerate(names)})
    shop.call("own", fields_query="a", cursor_query="b")
    assert upstream.targets == ["/api/t/0?id=1&page%5Bsize%5D=2&page_size=3&born%3C=4", "/api/own?fields=a&cursor=b"]
