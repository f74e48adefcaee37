"""The types of the kinds that a kube-apiserver serves, joined from its program and its OpenAPI."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from k8s_types import reflection

Schema = dict[str, Any]

META = "io.k8s.apimachinery.pkg.apis.meta.v1."
# Structs that are not JSON objects of their fields, by the names that Go prints.
SPECIAL_FORMS = {
    "v1.Time": "time",
    "v1.MicroTime": "micro_time",
    "resource.Quantity": "quantity",
    "intstr.IntOrString": "int_or_text",
    "runtime.RawExtension": "any",
    "v1.FieldsV1": "any",
    "v1.JSON": "any",
    "v1.JSONSchemaPropsOrArray": "choice",
    "v1.JSONSchemaPropsOrBool": "choice",
    "v1.JSONSchemaPropsOrStringArray": "choice",
}
PLAIN_FORMS = {"string": "text", "float64": "double", "slice": "list"}
NOT_OBJECTS = {"APIGroup", "APIVersions", "WatchEvent"}


@dataclass(eq=False)
class Type:
    form: str
    go_name: str
    # Of a named type, the name that OpenAPI gives it: "io.k8s.api.core.v1.Pod".
    full_name: str = ""
    item: "Type | None" = None
    values: tuple[str, ...] = ()
    fields: list["Field"] = field(default_factory=list)
    atomic: bool = False

    def json_fields(self) -> Iterator["Field"]:
        """With the fields of an embedded struct in its place."""
        for each in self.fields:
            yield from each.type.json_fields() if each.embedded else [each]


@dataclass(eq=False)
class Field:
    name: str
    type: Type
    number: int  # in protobuf; 0 if it is not sent
    embedded: bool
    pointer: bool
    always: bool  # printed even when it is empty
    required: bool
    schema: Schema

    def extension(self, name: str) -> Any:
        return self.schema.get(f"x-kubernetes-{name}")


def full_name_of(go: reflection.Type) -> str:
    host, *folders = go.package.split("/")
    return ".".join([*reversed(host.split(".")), *folders, go.name.split(".")[1]])


class Model:
    """`kinds` maps (apiVersion, kind) to a type. An empty apiVersion stands for any."""

    def __init__(self, program: Path, get: Callable[[str], Schema]) -> None:
        """`get` returns the running server's answer for a path."""
        self.version = "{major}.{minor}".format(**get("/version"))
        self.schemas: dict[str, Schema] = {}
        for path in get("/openapi/v3")["paths"]:
            # The names of built-in groups have no dot, or end in k8s.io.
            if re.fullmatch(r"api/v1|apis/(\w+|[\w.]+\.k8s\.io)/v\d", path):
                self.schemas |= get(f"/openapi/v3/{path}")["components"]["schemas"]
        self.types: dict[str, Type] = {}
        self.kinds: dict[tuple[str, str], Type] = {}
        structs = {full_name_of(each): each for each in reflection.Program(program).structs()}
        for name, schema in sorted(self.schemas.items()):
            for tag in schema.get("x-kubernetes-group-version-kind", []):
                kind = tag["kind"]
                api_version = f"{tag['group']}/{tag['version']}".lstrip("/")
                if not kind.endswith("List") and kind not in NOT_OBJECTS:
                    key = ("" if kind == "DeleteOptions" else api_version, kind)
                    self.kinds[key] = self.type_of(structs[name], {})
        for kind in ("PartialObjectMetadata", "PartialObjectMetadataList"):
            self.kinds["meta.k8s.io/v1", kind] = self.type_of(structs[META + kind], {})

    def type_of(self, go: reflection.Type, schema: Schema) -> Type:
        if go.kind == "pointer":
            return self.type_of(go.item, schema)
        if go.kind == "struct":
            return self.struct_of(go)
        made = Type(PLAIN_FORMS.get(go.kind, go.kind), go.name)
        if go.name == "[]uint8":
            made.form = "bytes"
        elif go.kind in ("slice", "map"):
            inner = schema.get("items", schema.get("additionalProperties", {}))
            made.item = self.type_of(go.item, inner)
        made.values = tuple(schema.get("enum", ()))
        key = json.dumps([go.address, made.values, id(made.item)])
        return self.types.setdefault(key, made)

    def struct_of(self, go: reflection.Type) -> Type:
        name = full_name_of(go)
        if name not in self.types:
            schema = self.schemas.get(name, {})
            made = self.types[name] = Type(SPECIAL_FORMS.get(go.name, "struct"), go.name, name)
            made.atomic = schema.get("x-kubernetes-map-type") == "atomic"
            if made.form in ("struct", "choice"):
                made.fields = list(self.fields_of(go, schema))
        return self.types[name]

    def fields_of(self, go: reflection.Type, schema: Schema) -> Iterator[Field]:
        for each in go.fields:
            name, *options = each.tags.get("json", "").split(",")
            is_embedded = "inline" in options
            if each.type.name == "v1.TypeMeta":
                yield from (
                    Field(key.name, key.type, 0, False, False, False, False, {})
                    for key in self.fields_of(each.type, {})
                )
                continue
            own = schema.get("properties", {}).get(name, {})
            if is_embedded:
                # OpenAPI describes the fields of an embedded struct where it is embedded.
                inner = list(self.fields_of(each.type, schema))
                made = Type("struct", each.type.name, full_name_of(each.type), fields=inner)
            else:
                made = self.type_of(each.type, own)
            is_struct = each.type.kind == "struct" and "omitzero" not in options
            yield Field(
                name,
                made,
                number=int(each.tags["protobuf"].split(",")[1]),
                embedded=is_embedded,
                pointer=each.type.kind == "pointer",
                always=is_struct or "omitempty" not in options,
                required=name in schema.get("required", ()),
                schema=own,
            )
