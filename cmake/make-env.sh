#!/bin/sh
# make-env.sh FILE ENV_DIR
# Builds the conda environment that FILE describes, unless ENV_DIR was built from the same text.
set -eu
file=$1
env_dir=$2
! cmp -s "$file" "$env_dir/environment.yml" || exit 0

tool=$(command -v micromamba || command -v mamba || command -v conda || true)
if [ -z "$tool" ]; then
  echo "jcbsim needs MuJoCo 3.12 and the other conda-forge packages of $file." >&2
  echo "Put micromamba, mamba or conda on PATH and try again, or set CMAKE_PREFIX_PATH to them." >&2
  exit 1
fi

echo "Installing the packages of $file in $env_dir"
verb=create
[ ! -d "$env_dir/conda-meta" ] || verb=update
CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
  "$tool" env "$verb" --quiet --prefix "$env_dir" --file "$file"
cp "$file" "$env_dir/environment.yml"
