"""Kubernetes' protobuf by the model of types, written apart from Raceway's own."""

import base64
import json
import struct
from datetime import UTC, datetime

PREFIX = b"k8s\0"
MEDIA_TYPE = "application/vnd.kubernetes.protobuf"
NUMBERS = ("bool", "int32", "int64")


def varint(number):
    number &= (1 << 64) - 1
    more = number >> 7
    return bytes([number & 0x7F | 0x80]) + varint(more) if more else bytes([number])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def choice_for(type, value):
    form = {dict: "struct", list: "list", bool: "bool"}[value.__class__]
    return next(each for each in type.fields if each.type.form == form)


def content(type, value):
    match type.form:
        case "text":
            return value
        case "bytes":
            return base64.b64decode(value)
        case "time" | "micro_time":
            time = datetime.fromisoformat(value)
            return field(1, int(time.timestamp())) + field(2, time.microsecond * 1000)
        case "quantity":
            return field(1, str(value))
        case "int_or_text":
            return field(1, isinstance(value, str)) + field(
                3 if isinstance(value, str) else 2, value
            )
        case "any":
            return field(1, json.dumps(value))
        case "choice":
            chosen = choice_for(type, value)
            allows = type.fields[0].type.form == "bool" and isinstance(value, dict)
            return field(1, 1) * allows + encode_field(chosen.number, chosen.type, value)
        case "list":
            return encode_field(1, type, value)
    return b"".join(
        encode_field(each.number, each.type, value if each.embedded else value.get(each.name))
        for each in type.fields
        if each.number
    )


def encode_field(number, type, value):
    if value is None:
        return b""
    if type.form == "list":
        return b"".join(encode_field(number, type.item, item) for item in value)
    if type.form == "map":
        entries = (
            field(1, key) + field(2, content(type.item, item)) for key, item in value.items()
        )
        return b"".join(field(number, entry) for entry in entries)
    if type.form == "double":
        return varint(number << 3 | 1) + struct.pack("<d", value)
    return field(number, value if type.form in NUMBERS else content(type, value))


def encode(type, value):
    names = field(1, value["apiVersion"]) + field(2, value["kind"])
    return PREFIX + field(1, names) + field(2, content(type, value))


def split(data):
    """The values of a message, in lists by their numbers."""
    parts, at = {}, 0

    def take():
        nonlocal at
        start = at
        while data[at] & 0x80:
            at += 1
        at += 1
        number = sum((byte & 0x7F) << 7 * i for i, byte in enumerate(data[start:at]))
        return number - (number >> 63 << 64)

    while at < len(data):
        tag = take()
        if tag & 7 == 0:
            value = take()
        else:
            length = take() if tag & 7 == 2 else 8
            value, at = data[at : at + length], at + length
        parts.setdefault(tag >> 3, []).append(value)
    return parts


def read(type, data):
    """What a Go client would hold. Zero values that it cannot tell from unset ones are left out."""
    if type.form in NUMBERS:
        return data
    if type.form in ("text", "bytes", "double"):
        return data.decode(errors="backslashreplace")
    parts = split(data)
    first, second, third = (parts.get(number, [None])[-1] for number in (1, 2, 3))
    match type.form:
        case "time" | "micro_time":
            time = datetime.fromtimestamp(first + (second or 0) / 1e9, UTC) if parts else None
            return time and time.isoformat().replace("+00:00", "Z")
        case "quantity":
            return first.decode()
        case "int_or_text":
            return third.decode() if first else second
        case "any":
            return json.loads(first or "null")
        case "list":
            return [read(type.item, item) for item in parts.get(1, [])]
    found = {}
    for each in type.fields:
        given = parts.get(each.number)
        if given is None:
            continue
        if each.type.form == "list":
            value = [read(each.type.item, item) for item in given]
        elif each.type.form == "map":
            entries = map(split, given)
            value = {e[1][0].decode(): read(each.type.item, e.get(2, [b""])[0]) for e in entries}
        else:
            value = read(each.type, given[-1])
        if each.embedded:
            found |= value
        elif value or each.pointer:
            found[each.name or str(each.number)] = value
    return found


def decode(model, body):
    assert body.startswith(PREFIX)
    envelope = split(body[len(PREFIX) :])
    api_version, kind = (value[0].decode() for _, value in sorted(split(envelope[1][0]).items()))
    value = read(model.kinds[api_version, kind], envelope[2][0])
    return {"apiVersion": api_version, "kind": kind} | value
