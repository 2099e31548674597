"""The OpenAPI document, from the routes' own declarations."""

import inspect
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from server import problems
from server.api.routing import Route

Json = dict[str, Any]


class _Schemas:
    """Gives each type's schema, and gathers the components that those refer to."""

    def __init__(self) -> None:
        self.components: Json = {}

    def of(self, described: Any) -> Json:
        if described is bytes:
            return {"type": "string", "format": "binary"}
        (schema,), components = msgspec.json.schema_components(
            [described], ref_template="#/components/schemas/{name}"
        )
        self.components |= components
        return schema

    def content(self, types: dict[str, Any]) -> Json:
        return {media_type: {"schema": self.of(each)} for media_type, each in types.items()}


def document(routes: Sequence[Route]) -> Json:
    schemas = _Schemas()
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    return {
        "openapi": "3.1.0",
        "info": {"title": "fitmotion", "version": version("fitmotion")},
        "paths": paths,
        "components": {
            "schemas": schemas.components,
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, schemas: _Schemas) -> Json:
    types = route.types
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": schemas.of(types[name])}
        for name in route.path_names
    ] + [
        {"name": field.name, "in": "query", "schema": schemas.of(field.type)}
        for field in (msgspec.structs.fields(types["query"]) if "query" in types else ())
    ]
    reply = types["return"]
    operation: Json = {
        "operationId": route.view.__name__,
        "summary": inspect.getdoc(route.view),
        "security": [{"bearer": []}] if route.roles else [],
        "parameters": parameters,
        "responses": {
            "2XX": {
                "description": "Done.",
                "content": schemas.content(
                    {reply: bytes} if isinstance(reply, str) else {"application/json": reply}
                ),
            },
            "default": {
                "description": "Refused; `detail` names the field and the cause.",
                "content": schemas.content({problems.MEDIA_TYPE: problems.Problem}),
            },
        },
    }
    if bodies := {"application/json": types["body"]} if "body" in types else route.raw_body:
        operation["requestBody"] = {"required": True, "content": schemas.content(bodies)}
    return operation
