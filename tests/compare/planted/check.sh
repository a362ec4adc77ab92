#!/bin/sh
# Fails unless every planted patch applies to today's firmware, and at only one place.
set -eu
cd "$(dirname "$0")/../../.."
status=0
for patch in tests/compare/planted/*/*.patch; do
  if ! patch --dry-run -s -f -p1 <"$patch" >/dev/null; then
    echo "$patch no longer applies: plant the same change in the code as it is now"
    status=1
  fi
  awk -v patch="$patch" '
    /^--- a\// { file = substr($2, 3); next }
    /^ / { has_context = 1 }
    /^-/ && !has_context {
      found = 0
      while ((getline line < file) > 0) found += line == substr($0, 2)
      close(file)
      if (found > 1) { print patch ": its line is in " file " twice; choose another"; bad = 1 }
    }
    END { exit bad }' "$patch" || status=1
done
exit $status
