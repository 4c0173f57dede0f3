#!/usr/bin/env bash
#SBATCH --job-name=pinhole
#SBATCH --array=1-8
#SBATCH --requeue
#
# Renders an animation as a Slurm job array, one shard a task, into a folder that the nodes share.
# Usage: sbatch [--array=1-N] [--cpus-per-task=C] slurm-animate.sbatch INPUT [ANIMATE-OPTION...]
# A task that is requeued, or the array submitted again, renders only the frames still missing.
set -euo pipefail

shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / SLURM_ARRAY_TASK_STEP + 1))
exec pinhole animate "$@" --shard "$shard/$SLURM_ARRAY_TASK_COUNT" --resume \
  --threads "${SLURM_CPUS_PER_TASK:-1}"
