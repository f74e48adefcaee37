"""A valid object of each built-in Kubernetes kind."""

import json
import zlib
from pathlib import Path

import yaml

SAMPLES = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())["samples"]


def renamed(sample, name):
    """A copy that can be created beside the sample. An IPAddress is named by its address."""
    address = ".".join(map(str, zlib.crc32(name.encode()).to_bytes(4, "big")))
    return json.loads(json.dumps(sample).replace("sample", name).replace("10.200.0.1", address))
