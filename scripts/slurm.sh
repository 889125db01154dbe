#!/bin/sh
# Runs a protocol on a Slurm cluster: a job array of shards, and then one job that reports.
#
#   scripts/slurm.sh SHARDS PROTOCOL --out DIR [FLAG]...
#
# All nodes must see DIR and the working directory, where each job's log is storyloom-*.log.
#
# STORYLOOM=PATH        the command, if it is not `storyloom` on the PATH
# SBATCH_FLAGS='FLAGS'  for both jobs, such as '--cpus-per-task=8 --time=2:00:00'
set -eu

# Slurm runs a copy of this file for each job.
if [ "${1:-}" = --job ]; then
  shards=$2
  shift 2
  # Not every cluster confines a job to the cores that it was given.
  export RAYON_NUM_THREADS="$SLURM_CPUS_ON_NODE"
  [ "$shards" = none ] || set -- "$@" --shard "$SLURM_ARRAY_TASK_ID/$shards"
  exec "${STORYLOOM:-storyloom}" eval "$@"
fi

usage() {
  echo "usage: $0 SHARDS PROTOCOL --out DIR [FLAG]..." >&2
  exit 2
}
case "${1:-}" in '' | 0* | *[!0-9]*) usage ;; esac
case " $* " in *' --out '* | *' --out='*) ;; *) usage ;; esac
shards=$1
shift

submit() {
  # shellcheck disable=SC2086 # The flags are split on purpose.
  job=$(sbatch --parsable --job-name=storyloom ${SBATCH_FLAGS:-} "$@") || exit
  echo "${job%%;*}"
}
array=$(submit --array="1-$shards" --output=storyloom-%A-%a.log "$0" --job "$shards" "$@")
# The last job also does whatever a shard that was stopped has left undone.
last=$(submit --dependency="afterany:$array" --output=storyloom-%j.log "$0" --job none "$@")
echo "the shards are job $array; job $last then writes the tables to storyloom-$last.log"
