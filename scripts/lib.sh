# shellcheck shell=bash
# Set-up shared by the scripts in this folder. Source it; it changes to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

export RACEWAY_CLIENTS=${RACEWAY_CLIENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/raceway/clients}

die() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    if ! command -v dpkg-query >/dev/null; then
        echo "No apt here; going on as if the equivalents of these are installed: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

SERVER_LIBRARIES=(libc6-dev libevent-dev libjansson-dev libssl-dev libyaml-dev libpcre2-dev
    libseccomp-dev libexpat1-dev)

need_build_packages() {
    need_packages gcc make cmake pkg-config "${SERVER_LIBRARIES[@]}" libcurl4-openssl-dev libcunit1-dev
    pkg-config --exists libllhttp || need_packages node-llhttp
}

# Usage: need_conda_package NAME VERSION [OTHER]. Installs a conda-forge package in
# $RACEWAY_CLIENTS/NAME-VERSION: alone, or else with its dependencies and the OTHER package.
need_conda_package() {
    local prefix=$RACEWAY_CLIENTS/$1-$2
    [ ! -e "$prefix/.complete" ] || return 0
    command -v micromamba >/dev/null || die "$1 $2 comes from conda-forge: install micromamba first"
    echo "Installing $1 $2" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
        "$1==$2" "${3:---no-deps}" </dev/null >/dev/null ||
        die "cannot install $1 $2; \"micromamba search -c conda-forge $1\" may say why"
    touch "$prefix/.complete"
}

need_real_clients() {
    local name version other
    while read -r name version other; do
        need_conda_package "$name" "$version" "$other"
    done < <(grep '^[a-z]' tests/real/clients.txt)
}

# Usage: build FOLDER [CMAKE_OPTION...]. Shows only warnings and errors.
build() {
    echo "Building in $1" >&2
    cmake -S . -B "$@" >/dev/null
    cmake --build "$1" --parallel "$(nproc)" >/dev/null
}
