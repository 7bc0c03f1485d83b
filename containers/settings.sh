# shellcheck shell=bash
# The version, the suite image's name and the engine, for the scripts in this folder.

version=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' "$(dirname "${BASH_SOURCE[0]}")/../tools/netmarker/__init__.py")
address() { sed -n "s|^$1 = \"\(.*[^/]\)/*\"$|\1|p" "$(dirname "${BASH_SOURCE[0]}")/../addresses.toml"; }
executables() { sed -n 's/^\([a-z0-9-]*\) = "netmarker\.cli\.main:executables\..*"$/\1/p' pyproject.toml; }
registry=$(address registry)
image=${NETMARKER_IMAGE:-${registry:+$registry/}netmarker:$version}
engine=${CONTAINER_ENGINE:-$(command -v docker || command -v podman || echo docker)}
if [[ ${image##*/} != *:* ]]; then
    echo "NETMARKER_IMAGE=$image has no tag. Write it as NAME:TAG, such as $image:$version." >&2
    exit 2
fi
if ! command -v "$engine" >/dev/null; then
    echo "There is no $engine command. Install Docker or podman, or name the engine in CONTAINER_ENGINE." >&2
    exit 2
fi
