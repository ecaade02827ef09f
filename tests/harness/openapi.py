"""OpenAPI descriptions for tests, and the way from one to a component."""

import json
import re

import jsonschema

from harness.hosts import pack, porthole


def description(paths, **more):
    """`paths` gives each path's GET operation."""
    items = {path: {"get": operation} for path, operation in paths.items()}
    return {"openapi": "3.0.3", "info": {"title": "Test", "version": "1"}, "paths": items, **more}


def parameter(name, schema="string", place="query", **more):
    return {"name": name, "in": place, "schema": {"type": schema} if isinstance(schema, str) else schema, **more}


def operation(name, *parameters, **more):
    return {"operationId": name, "parameters": list(parameters), **more}


def array(items):
    return {"type": "array", "items": {"type": items}}


def imported(source, folder, *options):
    """Imports a description, a file or a URL, and returns the catalog's path."""
    if isinstance(source, dict):
        (folder / "openapi.json").write_text(json.dumps(source))
        source = folder / "openapi.json"
    porthole("import", source, "-o", folder / "catalog.toml", *options)
    return folder / "catalog.toml"


def component(source, folder, *options):
    return pack(imported(source, folder, *options), folder)


def assert_clients_accept(tool):
    """The tool's schema is valid under JSON Schema 2020-12, and within the limits of common clients."""

    def assert_flat(schema):
        assert not {"$ref", "$defs", "nullable", "allOf", "oneOf"} & schema.keys(), tool["name"]
        assert isinstance(schema.get("type", ""), str)
        if schema.get("type") == "array":
            assert_flat(schema["items"])
        for name, inner in schema.get("properties", {}).items():
            assert re.fullmatch(r"[a-zA-Z0-9_.-]{1,64}", name)
            assert_flat(inner)

    assert re.fullmatch(r"[a-z0-9_]{1,40}", tool["name"])
    assert 0 < len(tool["description"]) <= 2048, tool["name"]
    assert tool["inputSchema"]["type"] == "object"
    jsonschema.Draft202012Validator.check_schema(tool["inputSchema"])
    assert_flat(tool["inputSchema"])
