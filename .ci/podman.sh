# shellcheck shell=bash
# Source this, as root on Debian 12, to build and run the images on a machine that has no Docker
# engine and reaches no image registry. It installs podman and makes a stand-in for the base image.
# All state is kept in $NETMARKER_CACHE, and steps that are already done are passed over.

export NETMARKER_CACHE=${NETMARKER_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/netmarker}
export CONTAINERS_CONF=$NETMARKER_CACHE/containers.conf
export CONTAINERS_STORAGE_CONF=$NETMARKER_CACHE/storage.conf
export CONTAINER_ENGINE=podman
export BASE_IMAGE=localhost/netmarker-base:bookworm
export BUILD_OPTIONS="--pull-never --network host"
if [[ -n ${PIP_CERT:-} ]]; then
    BUILD_OPTIONS+=" --volume $PIP_CERT:/run/pip-ca.pem:ro --build-arg PIP_CERT=/run/pip-ca.pem"
fi
export PATH=$PATH:$NETMARKER_CACHE/apptainer/bin

"$(dirname "${BASH_SOURCE[0]}")/install-podman"
