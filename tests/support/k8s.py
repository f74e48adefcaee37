"""What the tests of kubectl, Helm and Terraform's Kubernetes providers share."""

import json
import subprocess

from support import real

HELM_3 = ["3.9.0", "3.19.0"]
HELM_4 = "4.2.0"


def kubectl_program():
    return real.program("kubernetes-client", "1.34.3", "kubectl")


def helm_program(version):
    return real.program("kubernetes-helm", version, "helm")


def at_home(environment, home):
    """The environment with `home` for every cache and setting of the clients."""
    home.mkdir(exist_ok=True)
    personal = ("XDG_", "HELM_", "KUBECTL_", "KUBERC", "TF_")
    kept = {name: value for name, value in environment.items() if not name.startswith(personal)}
    return kept | {"HOME": str(home)}


class Cluster:
    """Real clients pointed at one server. They work in `folder`."""

    def __init__(self, server, folder):
        self.server, self.folder = server, folder
        self.env = at_home(server.env, folder / "home")

    def start(self, *command):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **pipes)

    def run(self, *command, given=None, status=0, complaint=None):
        """Returns the output. Standard error must hold `complaint`, or else be empty."""
        done = subprocess.run(
            command,
            input=json.dumps(given) if given else "",
            cwd=self.folder,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert complaint in done.stderr if complaint else done.stderr == "", done.stderr
        return done.stdout

    def kubectl(self, *arguments, **options):
        return self.run(kubectl_program(), *arguments, **options)

    def helm(self, version, *arguments, **options):
        return self.run(helm_program(version), *arguments, **options)

    def objects(self, plural):
        """The truth, by NAMESPACE/NAME or NAME."""
        return self.server.state().get(f"k8s.{plural}", {})

    def statuses(self, call, name="*"):
        return [line["status"] for line in self.server.journal(call=call, object=name)]

    def leftovers(self):
        return [(each["kind"], each["object"]) for each in self.server.verdict()["leftovers"]]
