"""Prints server/apis/k8s/schema/type_table.c.

Usage: python3 -m k8s_types KUBE_APISERVER KUBECTL [KUBECTL_OPTION...], from scripts/.
kubectl must reach a new cluster that this very kube-apiserver program runs.
"""

import json
import subprocess
import sys
from pathlib import Path

from k8s_types.model import Model, Schema
from k8s_types.render import render


def main(program: str, *kubectl: str) -> None:
    def get(path: str) -> Schema:
        return dict(json.loads(subprocess.check_output([*kubectl, "get", "--raw", path])))

    sys.stdout.write(render(Model(Path(program), get)))


if len(sys.argv) < 3:
    sys.exit(__doc__)
main(*sys.argv[1:])
