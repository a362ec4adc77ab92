#!/bin/sh
# build.sh OUT [PATCH...]
# Builds the JCB images as they are into OUT/base, and with each NAME.patch into OUT/NAME. The checkout
# is left alone. CC and CFLAGS choose the compiler and its flags. The supervisors are copies of
# those in build/, or in $BUILD.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
shipped=$(cd "$root" && cd "${BUILD:-build}" && pwd)/lib/jcbsim/firmware
out=$1
shift
[ ! -x "${ENV_DIR:-$root/.env}/bin/cmake" ] || PATH=$PATH:${ENV_DIR:-$root/.env}/bin
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$root/cmake" "$root/firmware_sil" "$here/CMakeLists.txt" "$work"
# Only a debug build leaves optimisation to CFLAGS, and takes no time for it when it links.
cmake -S "$work" -B "$work/build" -DCMAKE_C_FLAGS="${CFLAGS:--O1} -w" -DCMAKE_BUILD_TYPE=Debug \
  -DARM_GCC=OFF >/dev/null

build() {
  cmake --build "$work/build" -j "$(nproc)" >/dev/null
  mkdir -p "$out/$1"
  cp "$shipped"/*.so "$out/$1"
  cp "$work"/build/images/*.so "$out/$1"
}

build base
for patch in "$@"; do
  patch -s -f -p1 -d "$work" <"$patch" || { echo "$patch no longer applies" >&2; exit 1; }
  build "$(basename "$patch" .patch)"
  patch -s -f -p1 -d "$work" -R <"$patch"
done
