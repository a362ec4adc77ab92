#!/bin/sh
# Builds the firmware and runs every scenario. If jcbsim is not on PATH, JCBSIM_SOURCE says where to
# get it: the path or URL of its archive, or a git URL, with an optional JCBSIM_REF. Arguments go to
# `jcbsim test`.
set -eu
cd "$(dirname "$0")"
tools=$PWD/.jcbsim
PATH=$PATH:$tools/bin:$tools/source/.env/bin

if ! command -v jcbsim >/dev/null; then
  : "${JCBSIM_SOURCE:?put jcbsim on PATH, or set this to its archive or its git URL}"
  rm -rf "$tools"
  mkdir "$tools"
  case $JCBSIM_SOURCE in
    *://*.tar.gz) curl -fsSL "$JCBSIM_SOURCE" | tar -xz -C "$tools" --strip-components=1 ;;
    *.tar.gz) tar -xzf "$JCBSIM_SOURCE" -C "$tools" --strip-components=1 ;;
    *)
      git clone -q "$JCBSIM_SOURCE" "$tools/source"
      git -C "$tools/source" checkout -q "${JCBSIM_REF:-HEAD}"
      make -C "$tools/source" install PREFIX="$tools" CMAKE_FLAGS="-DJCBSIM_TESTS=OFF -DJCBSIM_VIEWER=OFF"
      ;;
  esac
fi

if [ -f CMakeLists.txt ]; then
  cmake -B build
  cmake --build build
  set -- --firmware build/firmware "$@"
fi
jcbsim test scenarios --out out --junit out/junit.xml "$@"
