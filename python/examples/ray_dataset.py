"""Spreads models over a Ray cluster's GPUs, and draws a data set of each. Run it again to resume.

Usage, on a node of a running cluster: ray_dataset.py LIST.txt FOLDER
The list has a path on each line. Every node must see those and the folder.
"""

import math
import sys
from pathlib import Path

import ray

import ochre

MODELS_PER_TASK = 16
OPTIONS = {"sphere": 24, "outputs": "rgba,depth,normals", "size": 256, "normalize": True}


@ray.remote(max_retries=5)  # after a worker dies; the next one draws only what is missing
def draw(models: list[Path], folder: Path, shard: tuple[int, int]) -> int:
    device = "cuda" if ray.get_gpu_ids() else None  # Ray shows a task only its own GPU
    return ochre.render_files(models, folder / "{name}", shard=shard, device=device, **OPTIONS)


def main(listing: Path, folder: Path) -> int:
    models = [Path(line).absolute() for line in listing.read_text("utf-8-sig").splitlines() if line.strip()]
    ray.init(address="auto")
    task = draw.options(num_gpus=1 if "GPU" in ray.cluster_resources() else 0)
    count, everything = math.ceil(len(models) / MODELS_PER_TASK), ray.put(models)
    drawn, status = 0, 0
    for result in [task.remote(everything, folder.absolute(), (index + 1, count)) for index in range(count)]:
        try:
            drawn += ray.get(result)
        except ray.exceptions.RayError as error:  # a task's other models were still drawn, unless it died
            print(getattr(error, "cause", error), file=sys.stderr)
            status = 1
    print(f"{drawn} views drawn by the tasks that succeeded")
    return status


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])) if len(sys.argv) == 3 else __doc__)
