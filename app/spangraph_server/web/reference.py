"""The OpenAPI document as a page. It has no script and loads nothing from outside, since this origin may hold a key."""

import json
import re
import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from xml.etree.ElementTree import Element, tostring

from spangraph_server.api.replies import Json

Content = Element | str | None


def reference(document: Json, server: str, has_key: bool) -> str:
    """`server` is the address for the examples."""
    by_tag = defaultdict(list)
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            by_tag[operation["tags"][0]].append(operation | {"method": method.upper(), "path": path})
    schemas = document["components"]["schemas"]
    curl = ["curl", *(['-H "Authorization: Bearer $SPANGRAPH_API_KEY"'] if has_key else [])]
    contents: list[Content] = [h("a", "spangraph", href="./", class_="brand")]
    body = [h("h1", "HTTP API"), *_prose(document["info"]["description"])]
    body.append(h("p", "For tools, the same is in ", h("a", "openapi.json", href="openapi.json"), "."))
    for tag, operations in by_tag.items():
        contents += [
            h("h3", tag.capitalize()),
            *(h("a", *_route(one), href=f"#{one['operationId']}") for one in operations),
        ]
        body += [h("h2", tag.capitalize()), *(_operation(one, schemas, curl, server) for one in operations)]
    body += [h("h2", "Objects"), *(_schema(name, one) for name, one in schemas.items() if not name.startswith("Body_"))]
    head = h(
        "head",
        h("meta", charset="utf-8"),
        h("meta", name="viewport", content="width=device-width, initial-scale=1"),
        h("title", "HTTP API – spangraph"),
        h("link", rel="icon", href="static/icon.svg"),
        *(h("link", rel="stylesheet", href=f"static/styles/{name}.css") for name in ("base", "reference")),
    )
    page = h("html", head, h("body", h("nav", *contents), h("main", *body)), lang="en")
    return "<!doctype html>" + tostring(page, "unicode", method="html")


def h(tag: str, /, *content: Content, **attributes: str) -> Element:
    """Strings only ever become text or the values of attributes."""
    element = Element(tag, {name.rstrip("_"): value for name, value in attributes.items()})
    for part in content:
        if isinstance(part, Element):
            element.append(part)
        elif part and len(element):
            element[-1].tail = (element[-1].tail or "") + part
        elif part:
            element.text = (element.text or "") + part
    return element


def _route(operation: Json) -> list[Content]:
    steps = (piece for step in operation["path"].split("/")[1:] for piece in (h("wbr"), f"/{step}"))
    return [h("b", operation["method"]), " ", h("span", *steps)]


def _operation(operation: Json, schemas: Json, curl: list[str], server: str) -> Element:
    fields = [
        (one["name"], one["required"], one["schema"] | {"description": one.get("description", "")})
        for one in operation.get("parameters", ())
        if one["in"] == "query" or "enum" in one["schema"]
    ]
    parts = [
        h("small", operation["summary"].capitalize()),
        *_prose(operation.get("description", "")),
        *_fields("In the URL", fields),
    ]
    method, options = operation["method"], [""]
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        schema = schemas[_name(content["schema"])]
        if media_type == "application/json":
            parts += [*_prose(schema.get("description", "")), *_fields("JSON body", _properties(schema))]
            options = [f"--json {shlex.quote(json.dumps(example))}" for example in _examples(schema)]
        else:
            parts += _fields("Form", _properties(schema))
            options = ["-F file=@report.pdf"]
    verb = "" if method == ("POST" if options[0] else "GET") else f"-X {method}"
    url = server + re.sub(r"\{(\w+)\}", lambda found: found[1].upper(), operation["path"])
    parts += [h("pre", " ".join(filter(None, [*curl, verb, url, option]))) for option in options]
    replies = (_reply(status, reply) for status, reply in operation["responses"].items() if status != "5XX")
    return h("section", h("h3", *_route(operation)), *parts, h("ul", *replies), id=operation["operationId"])


def _examples(schema: Json) -> list[Any]:
    """A body's own, or else one made of its fields'."""
    fields = {name: field["examples"][0] for name, field in schema["properties"].items() if "examples" in field}
    return list(schema.get("examples", [fields]))


def _reply(status: str, reply: Json) -> Element:
    shapes: list[list[Content]] = [
        _type(content["schema"]) if "$ref" in content.get("schema", {}) else [h("code", media_type)]
        for media_type, content in reply.get("content", {}).items()
    ]
    remark = reply["description"].removeprefix("Successful Response")
    return h("li", h("b", status), " ", *_joined(shapes + [_words(remark)] * bool(remark), " · "))


def _schema(name: str, schema: Json) -> Element:
    examples = (h("pre", json.dumps(example, indent=2)) for example in schema.get("examples", ())[:1])
    parts = *_prose(schema.get("description", "")), *_fields("Field", _properties(schema)), *examples
    return h("section", h("h3", schema["title"]), *parts, id=name)


def _properties(schema: Json) -> list[tuple[str, bool, Json]]:
    return [(name, name in schema.get("required", ()), field) for name, field in schema.get("properties", {}).items()]


def _fields(heading: str, fields: list[tuple[str, bool, Json]]) -> Iterator[Element]:
    def row(name: str, required: bool, field: Json) -> Element:
        default = field.get("default")
        need = (
            "" if required else " optional" if default in (None, "", [], {}) else f" {json.dumps(default)} if left out"
        )
        cells = [h("code", name), h("small", need)], _type(field), _words(field.get("description", ""))
        return h("tr", *(h("td", *cell) for cell in cells))

    if fields:
        header = h("tr", *(h("th", name) for name in (heading, "Type", "Meaning")))
        yield h("table", header, *(row(*field) for field in fields))


def _type(schema: Json) -> list[Content]:
    if "$ref" in schema:
        return [h("a", _name(schema).rpartition("__")[2], href=f"#{_name(schema)}")]
    if "anyOf" in schema:
        return _joined(map(_type, schema["anyOf"]), " or ")
    if "enum" in schema:
        return _joined(([h("code", str(value))] for value in schema["enum"]), ", ")
    if "prefixItems" in schema:
        return ["[", *_joined(map(_type, schema["prefixItems"]), ", "), "]"]
    for key, words in ("items", "list of "), ("additionalProperties", "object of "):
        if isinstance(schema.get(key), dict):
            return [words, *_type(schema[key])]
    return ["file" if "contentMediaType" in schema else schema.get("format") or schema.get("type", "any")]


def _name(reference: Json) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def _joined(parts: Iterable[list[Content]], between: str) -> list[Content]:
    return [piece for part in parts for piece in (between, *part)][1:]


def _prose(text: str) -> list[Element]:
    return [h("p", *_words(paragraph)) for paragraph in text.split("\n\n") if paragraph]


def _words(text: str) -> list[Content]:
    """What stands in backticks is code."""
    return [h("code", part) if i % 2 else part for i, part in enumerate(text.split("`")) if part]
