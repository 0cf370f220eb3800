#!/bin/sh
#SBATCH --job-name=difftest-merge
# The last step of submit.sh: FOLDER SHARDS STORE
# Exits with 1 if the store has new or regressed findings, and with 2 if a shard did not finish.
set -eu
folder=$1 shards=$2 store=$3
difftest merge "$folder"/*.db --db "$store"
difftest list --state new,regressed --db "$store"

for index in $(seq 0 $((shards - 1))); do
    [ -e "$folder/$index.done" ] && continue
    echo "shard $index did not finish; see $folder/$index.log" >&2
    exit 2
done
[ -z "$(difftest list --state new,regressed --json --db "$store")" ]
