#!/bin/sh
#SBATCH --job-name=difftest
#SBATCH --cpus-per-task=1
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array that submit.sh makes: FOLDER SHARDS [FUZZ OPTIONS...]
set -eu
folder=$1 shards=$2 index=$SLURM_ARRAY_TASK_ID
shift 2
if [ -e "$folder/start" ]; then difftest merge "$folder/start" --db "$folder/$index.db"; fi

trap : TERM # at the time limit, wait while difftest saves its run
difftest fuzz "$@" --shard "$index/$shards" --jobs "$SLURM_CPUS_PER_TASK" \
    --db "$folder/$index.db" --fail-on none ${SLURM_RESTART_COUNT:+--resume}
touch "$folder/$index.done"
