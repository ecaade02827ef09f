"""An invented API of any size, as a catalog or as an OpenAPI description."""

import itertools
from pathlib import Path
from typing import Any

from bench.run import Run, output

AREAS = ["billing", "cargo", "crew", "customs", "depot", "fleet", "fuel", "insurance", "payroll", "repair", "sales"]
THINGS = ["account", "alert", "booking", "claim", "document", "incident", "order", "permit", "report", "ticket"]
QUALIFIERS = ["", "archived ", "draft ", "shared ", "foreign ", "late ", "monthly ", "pending ", "urgent ", "yearly "]

HEADER = """version = 1
[server]
name = "bench"
[upstream]
prefix = "SWAPPS_API"
[[tool]]
name = "get_contract"
description = "One contract by its id."
path = "contracts/{pk}/"
args = { pk = "integer" }
"""


def resources(count: int) -> list[str]:
    """Distinct names of a few words, such as "billing account"."""
    names = (f"{qualifier}{area} {thing}" for qualifier, thing, area in itertools.product(QUALIFIERS, THINGS, AREAS))
    return list(itertools.islice(names, count))


def component(run: Run, tools: int) -> Path:
    """The gateway with `get_contract` among that many tools."""
    catalog, packed = run.folder / f"{tools}.toml", run.folder / f"{tools}.wasm"
    if not packed.exists():
        catalog.write_text(HEADER + "".join(map(tool, resources(tools - 1))))
        output(run.dist / "porthole", "pack", catalog, "--component", run.dist / "porthole.wasm", "-o", packed)
    return packed


def tool(resource: str) -> str:
    return f"""[[tool]]
name = "list_{resource.replace(" ", "_")}s"
description = "Lists every {resource} that the user can see, newest first, with its owner and state."
path = "{resource.replace(" ", "/")}s/"
args = {{ search = "string", owner = "integer", state = {{ type = "string", enum = ["open", "closed"] }} }}
"""


def openapi(count: int) -> dict[str, Any]:
    """`count` GET operations in the manner of Django REST Framework, and as many writes."""
    paths: dict[str, object] = {}
    schemas: dict[str, object] = {}
    for resource in resources(count // 2):
        path, schema = f"/api/{resource.replace(' ', '/')}s/", resource.title().replace(" ", "")
        columns = [f"{word}_name" for word in resource.split()] + ["title", "owner", "city", "reference"]
        schemas[schema] = {
            "type": "object",
            "properties": {column: {"type": "string", "description": f"Its {column}."} for column in columns},
        }
        filters = [
            {"name": column + suffix, "in": "query", "description": f"By {column}.", "schema": {"type": "string"}}
            for column, suffix in itertools.product(columns, ["", "__icontains", "__startswith"])
        ]
        paths[path] = {
            "get": operation("list", resource, schema) | {"parameters": filters},
            "post": operation("create", resource, schema),
        }
        paths[path + "{id}/"] = {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}],
            "get": operation("retrieve", resource, schema),
            "put": operation("update", resource, schema),
        }
    return {
        "openapi": "3.0.3",
        "info": {"title": "Bench", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def operation(verb: str, resource: str, schema: str) -> dict[str, Any]:
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{schema}"}}}
    return {
        "operationId": f"{resource.replace(' ', '_')}s_{verb}",
        "description": f"{verb.title()} {resource}s that the user can see.",
        "tags": [resource.split()[-2]],
        "responses": {"200": {"description": "Success.", "content": content}},
    }
