#!/bin/sh
# A job for a merge request. Run it in the driver's repository, once that is built with -g.
#   merge-request.sh BASE_COMMIT LIBRARY FOLDER [more options for clfuzz fuzz]
# Start FOLDER as a copy of the nightly job's, so that the known bugs are not new.
set -eu
base=$1 library=$2 folder=$3
shift 3
mkdir -p "$folder"
git diff --no-color --merge-base "$base" >"$folder/change.patch"

# Exits 1 on a new finding, or on one that was marked as fixed; 4 if it could not search.
status=0
clfuzz fuzz --icd "$library" --out "$folder" --focus-diff "$folder/change.patch" \
    --time "${TIME:-10m}" --fail-on-new "$@" || status=$?
[ $status -gt 1 ] || clfuzz coverage --out "$folder" --diff "$folder/change.patch" --lcov "$folder/change.info"
exit $status
