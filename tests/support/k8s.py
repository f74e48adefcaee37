"""What the tests of kubectl, Helm and Terraform's Kubernetes providers share."""

import contextlib
import json
import re
import subprocess
import time

from support import real
from support.raceway import ROOT

HELM_3 = ["3.9.0", "3.19.0"]
HELM_4 = "4.2.0"
HELM_PROVIDERS = ["2.2.0", "3.1.2"]
FIXTURES = ROOT / "tests" / "real" / "k8s"
BUG_FOLDER = ROOT / "clients" / "k8s-duplicate-rolebinding"

# Helm 3.19 may log this when it finds a hook finished at first sight, and cancels its own watch.
CANCELLED_WATCH = re.compile(r'^E.* "Failed to watch" err=".*context canceled" .*$', re.M)


def kubectl_program():
    return real.program("kubernetes-client", "1.34.3", "kubectl")


def helm_program(version):
    return real.program("kubernetes-helm", version, "helm")


def initialise(folder, **provider):
    """Puts a Terraform configuration on this version of its one provider, as in helm="2.2.0"."""
    (version,) = provider.values()
    main = folder / "main.tf"
    main.write_text(re.sub(r'version = "[\d.]+"', f'version = "{version}"', main.read_text()))
    real.terraform_init(folder, **provider)
    return folder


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

    def load(self, scenario):
        self.server.control("PUT", "scenario", scenario)

    @contextlib.contextmanager
    def start(self, *command):
        """A client in the background, which is ended with the block."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, **pipes) as client:
            try:
                yield client
            finally:
                client.kill()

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
        errors = " ".join(CANCELLED_WATCH.sub("", done.stderr).split())
        if complaint:
            assert complaint in errors, errors
        else:
            assert not errors, errors
        return done.stdout

    def kubectl(self, *arguments, **options):
        return self.run(kubectl_program(), *arguments, **options)

    def helm(self, version, *arguments, **options):
        return self.run(helm_program(version), *arguments, **options)

    def terraform(self, folder, *arguments, **options):
        output = self.run(real.terraform(), f"-chdir={folder}", *arguments, "-no-color", **options)
        assert "Warning" not in output
        return output

    def objects(self, plural):
        """The truth, by NAMESPACE/NAME or NAME."""
        return self.server.state().get(f"k8s.{plural}", {})

    def statuses(self, call, name="*"):
        return [line["status"] for line in self.server.journal(call=call, object=name)]

    def await_call(self, call):
        deadline = time.monotonic() + 120
        while not self.statuses(call):
            assert time.monotonic() < deadline, f"no {call} came"
            time.sleep(0.01)

    def leftovers(self):
        return [(each["kind"], each["object"]) for each in self.server.verdict()["leftovers"]]
