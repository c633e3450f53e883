#!/usr/bin/env python3
"""Validate Footnote's requests, and the stand-in's responses, against GitHub's schemas.

    FOOTNOTE_RECORD_GITHUB=FOLDER cargo test --test operations github
    .ci/github-schemas FOLDER

That script fetches the schemas and runs this one. Needs jsonschema and graphql-core.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from graphql import GraphQLSchema, build_client_schema, graphql_sync
from jsonschema import Draft4Validator
from jsonschema.exceptions import best_match

Json = Any

# Any route may answer with these, so the description doesn't list them for each.
GENERAL_STATUSES = {301, 401, 403, 404, 429, 503}


def main() -> int:
    parser = argparse.ArgumentParser(description="Validate recorded GitHub exchanges.")
    parser.add_argument("openapi", type=Path)
    parser.add_argument("introspection", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    spec = json.loads(arguments.openapi.read_bytes(), object_hook=with_null)
    # GitHub deprecates fields in a way that the latest GraphQL rules forbid.
    schema = build_client_schema(json.loads(arguments.introspection.read_bytes()), assume_valid=True)

    routes: Counter[str] = Counter()
    failures = 0
    for file in sorted(arguments.folder.glob("*.json")):
        exchange = json.loads(file.read_bytes())
        if exchange["request"] is None:
            route = find_template(spec, exchange["path"])
            found = rest_problems(spec, route, exchange)
        else:
            route = f"query {exchange['request']['operationName']}"
            found = graphql_problems(spec, schema, exchange)
        for problem in found:
            print(f"{file}: {route}: {problem}")
            failures += 1
        routes[route] += 1

    if not routes:
        print(f"{arguments.folder} holds no exchanges; see FOOTNOTE_RECORD_GITHUB")
        return 1
    for route, count in sorted(routes.items()):
        print(f"{count:5} {route}")
    print(f"{routes.total()} exchanges checked, {failures} problems")
    return 1 if failures else 0


def with_null(node: dict[str, Json]) -> Json:
    """OpenAPI 3.0's `nullable`, as JSON Schema says it."""
    return {"anyOf": [{"type": "null"}, node]} if node.get("nullable") is True else node


def find_template(spec: Json, path: str) -> str:
    """The spec's path for `path`, if it has one. A literal beats a parameter."""
    templates: list[str] = [
        template
        for template in spec["paths"]
        if re.fullmatch(re.sub(r"\{[\w-]+\}", "[^/]+", template), path)
    ]
    return min(templates, key=lambda template: template.count("{"), default=path)


def rest_problems(spec: Json, template: str, exchange: Json) -> Iterator[str]:
    operation = spec["paths"].get(template, {}).get("get")
    if operation is None:
        yield "GitHub has no such route"
        return
    parameters = [resolved(spec, parameter) for parameter in operation["parameters"]]
    schemas = {found["name"]: found["schema"] for found in parameters if found["in"] == "query"}
    for name, value in parse_qsl(exchange["query"] or ""):
        if name not in schemas:
            yield f"it takes no parameter {name}"
        else:
            yield from mismatches(spec, schemas[name], int(value) if value.isdecimal() else value)

    status = exchange["status"]
    content = resolved(spec, operation["responses"].get(str(status), {})).get("content")
    if content is not None:
        yield from mismatches(spec, content["application/json"]["schema"], exchange["response"])
    else:
        yield from error_problems(spec, exchange)


def graphql_problems(spec: Json, schema: GraphQLSchema, exchange: Json) -> Iterator[str]:
    """Runs the query on the response's own data, which must come back as it is."""
    if exchange["status"] != 200:
        yield from error_problems(spec, exchange)
        return
    request, data = exchange["request"], exchange["response"].get("data")
    result = graphql_sync(
        schema,
        request["query"],
        root_value=data,
        variable_values=request["variables"],
        operation_name=request["operationName"],
    )
    yield from (error.message for error in result.errors or [])
    if data is not None and result.data != data:
        yield "the response has other fields or types than the query selects"


def error_problems(spec: Json, exchange: Json) -> Iterator[str]:
    if exchange["status"] not in GENERAL_STATUSES:
        yield f"it never answers {exchange['status']}"
    yield from mismatches(spec, {"$ref": "#/components/schemas/basic-error"}, exchange["response"])


def resolved(spec: Json, node: Json) -> Json:
    if "$ref" not in node:
        return node
    group, name = node["$ref"].split("/")[-2:]
    return spec["components"][group][name]


def mismatches(spec: Json, schema: Json, value: Json) -> Iterator[str]:
    validator = Draft4Validator({"allOf": [schema], "components": spec["components"]})
    error = best_match(validator.iter_errors(value))
    if error is not None:
        yield f"{error.json_path}: {error.message[:300]}"


if __name__ == "__main__":
    sys.exit(main())
