#!/usr/bin/python3
"""Prints the table of AWS's services, operations, REST routes and error codes.

Usage: scripts/aws_models.py > server/apis/aws/models/services.inc

The facts come from the models of the botocore in tests/real/clients.txt, which
"scripts/test --real" installs. server/apis/aws/models/models.h describes the table.
"""

import gzip
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Model = dict[str, Any]

PROTOCOLS = {
    "query": "PROTOCOL_QUERY",
    "ec2": "PROTOCOL_EC2",
    "rest-xml": "PROTOCOL_REST_XML",
    "rest-json": "PROTOCOL_REST_JSON",
    "json": "PROTOCOL_JSON",
    "smithy-rpc-v2-cbor": "PROTOCOL_JSON",  # a request in CBOR says so itself
}
# Of an operation's errors, the first that fits is its answer to a repeat.
DUPLICATE_CODES = ("AlreadyOwned", "AlreadyExist", "Duplicate", "Exists", "InUse", "Conflict")


def botocore_folder() -> Path:
    pins = Path(__file__).parent.parent / "tests/real/clients.txt"
    (version,) = re.findall(r"^botocore (\S+)", pins.read_text(), re.MULTILINE)
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    clients = Path(os.environ.get("RACEWAY_CLIENTS", cache / "raceway/clients"))
    return next((clients / f"botocore-{version}").glob("**/botocore/data"))


def read_models() -> Iterator[tuple[str, Model]]:
    for service in sorted(botocore_folder().iterdir()):
        for path in sorted(service.glob("*/service-2.json*"))[-1:]:
            text = path.read_bytes()
            yield service.name, json.loads(gzip.decompress(text) if path.suffix == ".gz" else text)


def error_code(model: Model, shape: str) -> str:
    code: str = model["shapes"][shape].get("error", {}).get("code", shape)
    return code if model["metadata"]["protocol"] == "query" else shape


def route_words(model: Model, operation: Model) -> list[str]:
    path, _, query = operation["http"]["requestUri"].partition("?")
    words = [operation["http"]["method"], path, *(f"?{key}" for key in query.split("&") if key)]
    shape = model["shapes"].get(operation.get("input", {}).get("shape"), {})
    for name in shape.get("required", []):
        member = shape["members"][name]
        mark = {"querystring": "?", "header": ":"}.get(member.get("location"))
        if mark is not None and model["shapes"][member["shape"]]["type"] not in ("map", "list"):
            words.append(mark + member.get("locationName", name))
    payload = shape.get("members", {}).get(shape.get("payload"))
    if payload is not None and model["shapes"][payload["shape"]]["type"] != "structure":
        words.append("*")
    return words


def operation_lines(model: Model) -> Iterator[str]:
    # Of two operations with one route the first wins, so the newer and plainer one leads.
    operations = sorted(model["operations"].items(), key=lambda it: "deprecated" in it[1])
    for name, operation in operations:
        words = [name]
        if model["metadata"]["protocol"].startswith("rest"):
            words += route_words(model, operation)
        if re.match("Create|Add|Register|Import|Request|Allocate", name):
            codes = [error_code(model, error["shape"]) for error in operation.get("errors", [])]
            words += [f"!{code}" for mark in DUPLICATE_CODES for code in codes if mark in code][:1]
        yield " ".join(words)


def error_lines(model: Model) -> Iterator[str]:
    for name, shape in model["shapes"].items():
        if shape.get("exception"):
            usual = 500 if shape.get("fault") else 400
            status = shape.get("error", {}).get("httpStatusCode", usual)
            yield f"{error_code(model, name)} {status}"


def c_lines(lines: Iterator[str]) -> str:
    return "\n".join(['"\\n"', *(json.dumps(line + "\n") for line in lines)])


def row(prefix: str, model: Model) -> tuple[tuple[str, bool], str]:
    about = model["metadata"]
    signing_name = about.get("signingName", about["endpointPrefix"])
    protocol = "PROTOCOL_S3" if prefix == "s3" else PROTOCOLS[about["protocol"]]
    names = (prefix, signing_name, about["apiVersion"], about.get("targetPrefix", ""))
    text = (
        f"{{{', '.join(map(json.dumps, names))}, {protocol},\n"
        f"{c_lines(operation_lines(model))},\n{c_lines(error_lines(model))}}},\n"
    )
    return (signing_name, prefix != signing_name), text


def main() -> None:
    rows = sorted((row(prefix, model) for prefix, model in read_models()), key=lambda it: it[0])
    print("/* Made by scripts/aws_models.py from botocore's models (Apache License 2.0). */")
    sys.stdout.writelines(text for _, text in rows)


if __name__ == "__main__":
    main()
