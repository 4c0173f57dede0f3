#!/usr/bin/env bash
#SBATCH --job-name=pinhole
#SBATCH --array=1-8
#SBATCH --requeue
#
# Renders an animation as a Slurm job array, one shard a task, into a folder that the nodes share.
# Usage: sbatch [--array=1-N] [--cpus-per-task=C] slurm-animate.sbatch INPUT [ANIMATE-OPTION...]
# A task that is requeued, or the array submitted again, renders only the frames still missing.
set -euo pipefail

count=$SLURM_ARRAY_TASK_COUNT
span=$((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN))
first=$((span == 0 ? 0 : ((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) * (count - 1) + span / 2) / span))

# In an uneven list such as --array=2,5,7 a task cannot know its place. It starts at a guess and
# goes on through the other shards, where it finds most frames done.
turns=$((span == ${SLURM_ARRAY_TASK_STEP:-1} * (count - 1) ? 1 : count))
for ((turn = 0; turn < turns; ++turn)); do
  pinhole animate "$@" --shard "$(((first + turn) % count + 1))/$count" --resume \
    --threads "${SLURM_CPUS_PER_TASK:-1}"
done
