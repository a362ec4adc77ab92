#!/bin/sh
# with-env.sh ENV_DIR COMMAND...
# Runs COMMAND where CMake finds jcbsim's dependencies: as things are if that works, else in a
# private environment at ENV_DIR. Call it from the root of the source tree.
set -eu
env_dir=$1
shift

dependencies_found() {
  command -v cmake >/dev/null || return 1
  probe=$(mktemp -d)
  status=0
  cmake -S . -B "$probe" >/dev/null 2>&1 || status=1
  rm -rf "$probe"
  return $status
}

if [ ! -d "$env_dir" ] && dependencies_found; then
  exec "$@"
fi
sh cmake/make-env.sh environment.yml "$env_dir"
PATH="$env_dir/bin:$PATH" CMAKE_PREFIX_PATH="$env_dir" exec "$@"
