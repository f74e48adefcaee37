"""Finds the pinned real clients that `scripts/test --real` installs. A missing one is a failure."""

import os
import platform
import socket
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
CLIENTS = Path(os.environ.get("RACEWAY_CLIENTS", CACHE / "raceway" / "clients"))
PLATFORM = {"x86_64": "linux_amd64", "aarch64": "linux_arm64"}[platform.machine()]


def require_offline():
    interfaces = [interface for _, interface in socket.if_nameindex()]
    assert interfaces == ["lo"], "real clients run only under scripts/offline"


def package(name, version):
    require_offline()
    prefix = CLIENTS / f"{name}-{version}"
    assert (prefix / ".complete").exists(), f"{name} {version} is missing: run scripts/test --real"
    return prefix


def program(name, version, executable):
    return package(name, version) / "bin" / executable


def terraform():
    return program("terraform", "1.15.5", "terraform")


def moto_folder(tmp_path):
    """A folder for PATH that holds moto_server, and not the Python that came with it."""
    folder = tmp_path / "moto-bin"
    folder.mkdir(exist_ok=True)
    if not (folder / "moto_server").exists():
        (folder / "moto_server").symlink_to(program("moto", "5.1.22", "moto_server"))
    return folder


def add_to_mirror(mirror, name, version):
    prefix = package(f"terraform-provider-{name}", version)
    binary = next(path for path in prefix.rglob("terraform-provider-*") if is_program(path))
    place = mirror / "registry.terraform.io" / "hashicorp" / name / version / PLATFORM
    place.mkdir(parents=True)
    (place / f"terraform-provider-{name}_v{version}").symlink_to(binary)


def terraform_init(folder, **providers):
    """Initialises `folder` from a local mirror that holds these providers, as in aws="3.28.0"."""
    mirror = folder.parent / f"{folder.name}-mirror"
    for name, version in providers.items():
        add_to_mirror(mirror, name, version)
    subprocess.run(
        [terraform(), "init", "-input=false", f"-plugin-dir={mirror}"],
        cwd=folder,
        check=True,
        stdout=subprocess.DEVNULL,
    )


def is_program(path):
    return path.is_file() and os.access(path, os.X_OK)
