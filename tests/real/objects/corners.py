"""Cases that random changes seldom reach: see corners.yaml."""

import json
from pathlib import Path

import yaml
from real.differential.compare import difference
from real.objects.trials import collection_of, outcome
from support.k8s_samples import SAMPLES, renamed

CORNERS = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text())["corners"]


def merged(value, patch):
    if not isinstance(patch, dict):
        return patch
    value = value if isinstance(value, dict) else {}
    changed = value | {key: merged(value.get(key), part) for key, part in patch.items()}
    return {key: part for key, part in changed.items() if part is not None}


def take_steps(model, client, name, steps):
    """Returns the outcome and the message of each step, and deletes what they have created."""
    results, paths = [], []
    client.send(
        "POST", "/api/v1/namespaces/default/serviceaccounts", {"metadata": {"name": "default"}}
    )
    for index, step in enumerate(json.loads(json.dumps(steps).replace("$name", name))):
        if "create" in step:
            sample = next(each for each in SAMPLES if each["kind"] == step["create"])
            sent = merged(renamed(sample, f"{name}-{index}"), step.get("with", {}))
            method, (path, _) = "POST", collection_of(client, sample)
            paths.append(f"{path}/{sent.get('metadata', {}).get('name')}")
        else:
            method, path = "PUT", f"{paths[-1]}/{step.get('at', '')}".rstrip("/")
            sent = merged(client.must("GET", paths[-1]), step["update"])
        result, message = outcome(model, client, method, path, sent, as_protobuf=False)
        result.get("object", {}).get("metadata", {}).pop("managedFields", None)
        results.append((result, message))
    for path in paths:
        client.send("DELETE", path)
    return results


def disagreement(model, real, ours, name, steps):
    """What differs in the first step that does, or None."""
    results = [take_steps(model, client, name, steps) for client in (real, ours)]
    for step, (expected, said), (given, we_said) in zip(steps, *results, strict=True):
        if expected != given:
            return f"{step}\nreal: {said!r}\nours: {we_said!r}\n{difference(expected, given)}"
    return None
