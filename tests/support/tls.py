"""What the tests of certificates and of Terraform Enterprise share."""

import time

from support.raceway import ROOT

STALE_BUNDLE = (ROOT / "scenarios" / "tfe-stale-bundle.yaml").read_text()
EXPIRED = "certificate verify failed (certificate has expired)"


def await_lines(server, count=1, **filters):
    """Waits for that many journal lines: an alert may be read after its client has left."""
    deadline = time.monotonic() + 120
    while len(lines := server.journal(**filters)) < count:
        assert time.monotonic() < deadline, f"the journal has only {lines}"
        time.sleep(0.01)
    return lines


def append_new_root(server, bundle):
    with open(server.dir / "bundles" / f"{bundle}.pem", "a") as file:
        file.write((server.dir / "ca.pem").read_text())
