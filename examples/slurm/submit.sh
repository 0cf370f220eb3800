#!/bin/sh
# usage: submit.sh STORE SHARDS SEED [FUZZ OPTIONS...]
# Submits an array of shards, and a job that merges them into STORE. Prints the merge job's id.
# Every node must see STORE's folder and have difftest in PATH. sbatch takes your partition, account
# and time limit from SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
set -eu
recipe=$(dirname "$0")
store=${1:?names the store} shards=${2:?counts the shards} seed=${3:?gives the seed}
shift 3
folder=$(mktemp -d "$store.shards.XXXXXX")

# A shard starts from a copy of the store, so it knows what the team has accepted or fixed.
if [ -e "$store" ]; then difftest merge "$store" --db "$folder/start"; fi

array=$(sbatch --parsable --array="0-$((shards - 1))" --output="$folder/%a.log" \
    "$recipe/shard.sbatch" "$folder" "$shards" --seed "$seed" "$@")
sbatch --parsable --dependency="afterany:${array%%;*}" --output="$folder/merge.log" \
    "$recipe/merge.sbatch" "$folder" "$shards" "$store"
