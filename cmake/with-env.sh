#!/bin/sh
# with-env.sh ENV_DIR COMMAND...
# Runs COMMAND where CMake finds jcbsim's dependencies: as things are if that works, else in a
# private environment at ENV_DIR, which it builds from environment.yml when that has changed.
set -eu
env_dir=$1
shift
root=$(cd "$(dirname "$0")/.." && pwd)

dependencies_found() {
  command -v cmake >/dev/null || return 1
  probe=$(mktemp -d)
  status=0
  cmake -S "$root" -B "$probe" >/dev/null 2>&1 || status=1
  rm -rf "$probe"
  return $status
}

if [ ! -d "$env_dir" ] && dependencies_found; then
  exec "$@"
fi

if ! cmp -s "$root/environment.yml" "$env_dir/environment.yml"; then
  tool=$(command -v micromamba || command -v mamba || command -v conda || true)
  if [ -z "$tool" ]; then
    echo "jcbsim needs MuJoCo 3.12 and the other packages of environment.yml, which CMake cannot find." >&2
    echo "Put micromamba, mamba or conda on PATH and run make again, or set CMAKE_PREFIX_PATH to them." >&2
    exit 1
  fi
  echo "Installing the packages of environment.yml in $env_dir"
  verb=create
  [ ! -d "$env_dir/conda-meta" ] || verb=update
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$tool" env "$verb" --quiet --prefix "$env_dir" --file "$root/environment.yml"
  cp "$root/environment.yml" "$env_dir/environment.yml"
fi

PATH="$env_dir/bin:$PATH" CMAKE_PREFIX_PATH="$env_dir" exec "$@"
