#!/bin/sh
# A sweep as a Slurm job array, and its merge. From a folder that all nodes share:
#
#   sh sweep.sbatch 16 SCENARIO --out DIR [OPTION]...
#
# submits 16 shards, and a job that writes DIR/report.html once they have ended. The same command
# takes up what was cancelled or timed out. Put your site's account and partition below.
#SBATCH --job-name=jcbsim-sweep
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=500M
#SBATCH --time=02:00:00
set -eu

case ${1-} in
  shard)
    shards=$2
    shift 2
    exec jcbsim sweep "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$shards"
    ;;
  merge)
    shift
    exec jcbsim sweep "$@" --merge
    ;;
  [1-9]*)
    array=$(sbatch --parsable --array="1-$1" "$0" shard "$@")
    shift
    sbatch --dependency="afterany:${array%%;*}" "$0" merge "$@"
    ;;
  *)
    echo "Usage: sh sweep.sbatch SHARDS SCENARIO --out DIR [OPTION]..." >&2
    exit 2
    ;;
esac
