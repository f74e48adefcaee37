"""The newest botocore as a strict judge: each reply's XML is held against the service's model."""

import importlib
import re
import sys
from xml.etree import ElementTree

from support.real import package

VERSION = "1.43.107"
sys.path.insert(0, str(package("botocore", VERSION)))
botocore = importlib.import_module("botocore")
assert botocore.__version__ == VERSION, "another botocore was imported first"
SESSION = importlib.import_module("botocore.session").get_session()

SCALARS = {
    "boolean": r"true|false",
    "integer": r"-?\d{1,10}",
    "long": r"-?\d{1,19}",
    "double": r"-?\d+(\.\d+)?",
    "timestamp": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z",
}


def tag(element):
    return element.tag.split("}")[1]


def children_by_tag(element):
    children = {tag(child): child for child in element}
    assert len(children) == len(element), f"{tag(element)} repeats a member"
    return children


def check_scalar(text, shape):
    limits = shape.metadata
    if shape.type_name != "string":
        assert re.fullmatch(SCALARS[shape.type_name], text), f"{shape.name}: {text!r}"
    assert text in limits.get("enum", [text]), f"{shape.name}: {text!r}"
    if "\\p{" not in limits.get("pattern", ""):  # Python has no Unicode classes
        assert re.search(limits.get("pattern", ""), text), f"{shape.name}: {text!r}"
    if shape.type_name in ("string", "integer", "long"):
        size = len(text) if shape.type_name == "string" else int(text)
        assert limits.get("min", size) <= size <= limits.get("max", size), f"{shape.name}: {text!r}"


def check_shape(element, shape):
    """botocore passes over what it does not expect, so this reads the XML itself."""
    if shape.type_name not in ("structure", "list", "map"):
        assert len(element) == 0, shape.name
        check_scalar(element.text or "", shape)
        return
    assert not element.text, shape.name
    if shape.type_name == "structure":
        children = children_by_tag(element)
        assert set(shape.required_members) <= set(children) <= set(shape.members), shape.name
        for name, child in children.items():
            check_shape(child, shape.members[name])
        return
    for child in element:
        assert tag(child) == ("member" if shape.type_name == "list" else "entry"), shape.name
        if shape.type_name == "list":
            check_shape(child, shape.member)
        else:
            assert [tag(part) for part in child] == ["key", "value"], shape.name
            check_shape(child[0], shape.key)
            check_shape(child[1], shape.value)


def judge(http_response, model, **_):
    root = ElementTree.fromstring(http_response.content)
    namespace = {element.tag.split("}")[0][1:] for element in root.iter()}
    assert namespace == {model.metadata["xmlNamespace"]}
    if http_response.status_code != 200:
        assert [tag(root), *map(tag, root)] == ["ErrorResponse", "Error", "RequestId"]
        assert [tag(part) for part in root[0]] == ["Type", "Code", "Message"]
        return
    assert tag(root) == f"{model.name}Response"
    assert [tag(part) for part in root] == [f"{model.name}Result", "ResponseMetadata"]
    if model.output_shape is not None or len(root[0]) > 0:
        check_shape(root[0], model.output_shape)


def connect(server, service):
    """A client that never retries, and has every reply judged."""
    client = SESSION.create_client(
        service,
        region_name=server.env["AWS_REGION"],
        endpoint_url=server.url,
        aws_access_key_id=server.env["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=server.env["AWS_SECRET_ACCESS_KEY"],
        config=botocore.config.Config(retries={"total_max_attempts": 1}, proxies={}),
    )
    client.meta.events.register("after-call", judge)
    return client


def ask(client, operation, parameters):
    """The result, or {"Error": CODE}."""
    try:
        result = getattr(client, botocore.xform_name(operation))(**parameters)
    except botocore.exceptions.ClientError as refusal:
        return {"Error": refusal.response["Error"]["Code"]}
    del result["ResponseMetadata"]
    return result
