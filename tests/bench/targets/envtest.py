"""The time from starting envtest's etcd to the first healthy answer of its kube-apiserver."""

import statistics

from bench.common import new_folder
from support import envtest


def milliseconds_to_ready(make_assets, starts):
    with new_folder() as folder, new_folder() as programs:
        envtest.make_certificates(folder)
        assets, samples = make_assets(programs), []
        for _ in range(starts):
            with envtest.ControlPlane(assets, folder) as plane:
                samples.append(plane.seconds_to_ready * 1000)
    return statistics.median(samples)


def measure(starts):
    """Medians by name. The real programs take seconds, so they are started less often."""
    return {
        "envtest start": milliseconds_to_ready(envtest.raceway_assets, starts),
        "real envtest start": milliseconds_to_ready(envtest.real_assets, 1 + starts // 10),
    }
