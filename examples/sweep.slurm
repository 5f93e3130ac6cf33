#!/bin/bash
# A sweep as a job array: sbatch --gpus=1 examples/sweep.slurm
# Each task writes part-K.csv. If one is cut off, submit the same job again and it goes on where it stopped.
#SBATCH --job-name=vicsek
#SBATCH --array=1-4
#SBATCH --time=01:00:00

# The 4 is written out, so that `sbatch --array=3` repeats one task as the same share.
exec murmur sweep vicsek --vary species.boid.noise=0:300:20 --seeds 10 --steps 3000 --burn-in 1000 \
    --shard "$SLURM_ARRAY_TASK_ID/4" --out "part-$SLURM_ARRAY_TASK_ID.csv"
