"""Start-up times and idle memory."""

import re
import statistics
import subprocess
import time
from pathlib import Path

from bench.common import new_folder
from bench.targets.peers import nginx_command, running
from real.differential.apiserver import free_ports
from support.raceway import RACEWAY


def resident_mib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+) kB", status)[1]) / 1024


def sample(folder, port):
    figures = {}
    with running(nginx_command(folder, port), port) as (_, seconds):
        figures["nginx start"] = seconds * 1000
    with running([RACEWAY, "serve", "--port", str(port)], port) as (process, seconds):
        figures["start"] = seconds * 1000
        figures["idle memory"] = resident_mib(process)
    began = time.perf_counter()
    subprocess.run([RACEWAY, "run", "--", "true"], cwd=folder, check=True, capture_output=True)
    figures["run"] = (time.perf_counter() - began) * 1000
    return figures


def measure(starts):
    """Medians by name, in milliseconds and MiB."""
    with new_folder() as folder:
        samples = [sample(folder, port) for port in free_ports(starts)]
    return {name: statistics.median(each[name] for each in samples) for name in samples[0]}
