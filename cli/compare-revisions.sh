#!/usr/bin/env bash
# Builds two git revisions, each in a checkout of its own, and runs jcbsim compare on them.
set -euo pipefail

usage() {
  cat <<'END'
Usage: jcbsim-compare-revisions [OPTION]... REVISION_A REVISION_B PATH... [COMPARE_OPTION]...

Builds the firmware of two git revisions and compares them. "." is the working tree as it is.
Each side brings its own scenarios, models and parameters. Your checkout is left alone.
The exit status is that of jcbsim compare, or 125 if B does not build, which git bisect skips.

Options:
  --build COMMAND   builds the images, from a checkout's root
                    (default: cmake -S . -B build && cmake --build build --parallel)
  --images DIR      where that leaves them, from the root (default: build/firmware)
  --same-scenarios  both sides run the scenarios and models of the working tree
  --help            show this help
END
}

fail() {
  printf 'jcbsim-compare-revisions: %s\n' "$1" >&2
  exit "${2:-2}"
}

build='cmake -S . -B build && cmake --build build --parallel'
images=build/firmware
own_scenarios=true
while [ $# -gt 0 ]; do
  case $1 in
    --build | --images) [ $# -gt 1 ] || fail "$1 needs a value; see --help"
      set -- "$1=$2" "${@:3}"
      continue ;;
    --build=*) build=${1#*=} ;;
    --images=*) images=${1#*=} ;;
    --same-scenarios) own_scenarios=false ;;
    -h | --help) usage; exit ;;
    -*) fail "no option '$1' here; those of jcbsim compare go after the paths" ;;
    *) break ;;
  esac
  shift
done
[ $# -ge 3 ] || fail "give two revisions and a scenario, as in: main . scenes; see --help"

jcbsim=$(dirname "$(readlink -f "$0")")/jcbsim
[ -x "$jcbsim" ] || jcbsim=jcbsim
root=$(git rev-parse --show-toplevel 2>/dev/null) || fail "run it inside a git checkout"
prefix=$(git rev-parse --show-prefix)
store=$(git rev-parse --absolute-git-dir)/jcbsim
mkdir -p "$store"
exec 9>"$store/lock"
flock -n 9 || fail "another comparison is using $store; wait for it"

# A commit of the working tree, with untracked files that are not ignored. No branch points to it.
commit_working_tree() (
  cd "$root"
  index=$(git rev-parse --git-path index)
  rm -f "$store/index"
  [ ! -f "$index" ] || cp -p "$index" "$store/index"
  export GIT_INDEX_FILE=$store/index
  git add --all &&
    git -c user.name=jcbsim -c user.email=jcbsim@invalid commit-tree --no-gpg-sign \
      -m "Working tree" "$(git write-tree)"
)

resolve() {
  if [ "$1" = . ]; then
    commit_working_tree || fail "cannot read the working tree; commit it, and name the commit"
  else
    git rev-parse --quiet --verify "$1^{commit}" ||
      fail "'$1' is no revision; in a shallow clone, fetch it first"
  fi
}

# check_out REPOSITORY COMMIT FOLDER. Submodules come from the repository's own, not the network.
check_out() {
  git clone --quiet --shared --no-checkout "$1" "$3" 2>/dev/null &&
    git -C "$3" fetch --quiet --update-shallow "$1" "$2" &&
    git -C "$3" checkout --quiet --detach "$2" || return
  local mode commit path
  while read -r -d '' mode _ commit path; do
    [ "$mode" = 160000 ] || continue
    if [ -e "$1/$path/.git" ]; then
      check_out "$1/$path" "$commit" "$3/$path" || return
    else
      echo "The submodule $path is not checked out here, and so is left empty" >&2
    fi
  done < <(git -C "$3" ls-tree -r -z HEAD)
}

# prepare SIDE NAME COMMIT STATUS. A build is from scratch, so that no stale image is compared, and
# is kept until that side has other sources.
prepare() {
  local folder=$store/$1 stamp
  stamp="$(git rev-parse "$3^{tree}") $build"
  if [ ! -d "$folder/$images" ] || [ "$(cat "$folder.built" 2>/dev/null)" != "$stamp" ]; then
    echo "Building ${1^^}: $2" >&2
    rm -rf "$folder" "$folder.built"
    check_out "$root" "$3" "$folder" || fail "cannot check out $2; update its submodules"
    if ! (cd "$folder" && bash -ec "$build") >"$folder.log" 2>&1 </dev/null 9>&-; then
      tail -n 20 "$folder.log" >&2
      fail "$2 does not build; see $folder.log, or give another --build" "$4"
    fi
    [ -d "$folder/$images" ] || fail "the build of $2 made no $images; name the folder with --images"
    printf '%s\n' "$stamp" >"$folder.built"
  fi
}

name_of() {
  if [ "$1" = . ]; then echo "the working tree"; else echo "$1 ($(git rev-parse --short "$2"))"; fi
}

commit_a=$(resolve "$1")
commit_b=$(resolve "$2")
name_a=$(name_of "$1" "$commit_a")
name_b=$(name_of "$2" "$commit_b")
shift 2

# A git hook sets these, and they would turn the commands below on the user's repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
prepare a "$name_a" "$commit_a" 2
prepare b "$name_b" "$commit_b" 125

short=$(realpath --relative-base=. "$store")
options=(--name-a "$name_a" --name-b "$name_b")
if $own_scenarios; then
  options+=(--tree-a "$short/a${prefix:+/${prefix%/}}" --tree-b "$short/b${prefix:+/${prefix%/}}")
fi
exec "$jcbsim" compare "${options[@]}" "$short/a/$images" "$short/b/$images" "$@"
