#!/usr/bin/env python3
"""Validate the bot's requests against Discord's OpenAPI description.

    FOOTNOTE_RECORD_BODIES=FOLDER cargo test --test discord
    .ci/check_discord_bodies.py SPEC FOLDER

SPEC is specs/openapi.json of github.com/discord/discord-api-spec. Needs jsonschema.
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

Json = Any


def main() -> int:
    parser = argparse.ArgumentParser(description="Validate recorded Discord requests.")
    parser.add_argument("spec", type=Path)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    spec = json.loads(arguments.spec.read_text(encoding="utf-8"))

    bodies: Counter[str] = Counter()
    failures = 0
    for file in sorted(arguments.folder.glob("*.json")):
        request = json.loads(file.read_text(encoding="utf-8"))
        template = find_template(spec, request["path"])
        for problem in problems(spec, template, request):
            print(f"{file}: {request['method']} {request['path']}: {problem}")
            failures += 1
        if request["body"] is not None:
            bodies[f"{request['method']} {template}"] += 1

    if not bodies:
        print(f"{arguments.folder} holds no request bodies; see FOOTNOTE_RECORD_BODIES")
        return 1
    for route, count in sorted(bodies.items()):
        print(f"{count:5} {route}")
    print(f"{bodies.total()} bodies checked, {failures} problems")
    return 1 if failures else 0


def find_template(spec: Json, path: str) -> str | None:
    """The spec's path for `path`. A literal such as @original beats a parameter."""
    templates: list[str] = [
        template
        for template in spec["paths"]
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path)
    ]
    return min(templates, key=lambda template: template.count("{"), default=None)


def problems(spec: Json, template: str | None, request: Json) -> Iterator[str]:
    operation = spec["paths"].get(template, {}).get(request["method"].lower())
    if operation is None:
        yield "Discord has no such route"
        return
    if "requestBody" not in operation:
        if request["body"] is not None:
            yield "this route takes no body"
        return
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    validator = Draft202012Validator({**schema, "components": spec["components"]})
    error = best_match(validator.iter_errors(as_the_spec_has_it(request["body"])))
    if error is not None:
        yield f"{error.json_path}: {error.message[:300]}"


def as_the_spec_has_it(body: Json) -> Json:
    """Discord takes permissions and ids as text or as numbers, and its spec as one of them."""
    if isinstance(body, list):
        return [as_the_spec_has_it(item) for item in body]
    if not isinstance(body, dict):
        return body
    body = {key: as_the_spec_has_it(value) for key, value in body.items()}
    if str(permissions := body.get("default_member_permissions")).isdecimal():
        body["default_member_permissions"] = int(str(permissions))
    for key in ("attachments", "default_values"):
        if items := body.get(key):
            body[key] = [{**item, "id": str(item["id"])} for item in items]
    return body


if __name__ == "__main__":
    sys.exit(main())
