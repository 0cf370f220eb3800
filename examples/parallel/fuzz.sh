#!/bin/sh
# usage: fuzz.sh STORE SHARDS SEED [FUZZ OPTIONS...]
# Runs the shards with GNU parallel, which takes its own options from $PARALLEL, and merges them.
# Exits with 1 if STORE then has new or regressed findings, and with 2 if a shard failed.
set -eu
store=${1:?names the store} shards=${2:?counts the shards} seed=${3:?gives the seed}
shift 3
folder=$(mktemp -d "$store.shards.XXXXXX")
each_shard() {
    seq 0 $((shards - 1)) | parallel --quote --tag --workdir . -I @shard@ "$@"
}

# A shard starts from a copy of the store, so it knows what the team has accepted or fixed.
if [ -e "$store" ]; then each_shard difftest merge "$store" --db "$folder/@shard@.db"; fi

failed=0
each_shard difftest fuzz "$@" --seed "$seed" --shard "@shard@/$shards" \
    --db "$folder/@shard@.db" --fail-on none || failed=$?
difftest merge "$folder"/*.db --db "$store"
rm -r "$folder"
difftest list --state new,regressed --db "$store"

if [ "$failed" != 0 ]; then
    echo "$failed of $shards shards failed" >&2
    exit 2
fi
[ -z "$(difftest list --state new,regressed --json --db "$store")" ]
