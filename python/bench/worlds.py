"""The scene `worlds` of ochre-bench, from Python. It prints one line of JSON."""

import argparse
import json
import resource
import time
from pathlib import Path

import numpy as np

import ochre

FLOOR_METRES, SQUARE_METRES, EYE_METRES = 20, 0.5, 2.2
EYE_ANGLE, FOV = np.radians(20), np.radians(45)
POSE_TURNS = 16  # frames before the poses repeat
WARM_UP_FRAMES = 5


def make_worlds(gfx, robot, options, random):
    parts = robot.count_objects()
    worlds = ochre.Worlds(
        gfx,
        options.n,
        objects=parts + 1,
        poses=len(robot.nodes),
        pose_format="3x4",
        size=options.size,
        outputs=["color", "depth"],
    )
    worlds.set_model(robot, by_node=True)
    dark, light = (51, 76, 101), (153, 178, 203)
    chequer = ochre.Texture(gfx, np.array([[dark, light], [light, dark]], np.uint8).repeat(128, 0).repeat(128, 1))
    floor = ochre.Material(gfx, base_color_map=chequer, uv_scale=[FLOOR_METRES / SQUARE_METRES / 2] * 2)
    worlds.set_objects(
        ochre.Mesh.shape(gfx, "plane"), floor, transform=np.diag([FLOOR_METRES, 1, FLOOR_METRES, 1]), first=parts
    )
    worlds.set_lights(color=(2.5, 2.5, 2.5), direction=(-1, -4, -2), shadows=True)
    target, azimuth = robot.node_matrices()[0, :3, 3], random.uniform(0, 2 * np.pi, (options.n, 1))
    back = np.cos(EYE_ANGLE) * np.stack(
        [np.sin(azimuth), np.full_like(azimuth, np.tan(EYE_ANGLE)), np.cos(azimuth)], -1
    )
    worlds.set_cameras(position=target + EYE_METRES * back, target=target, fov_y=FOV)
    return worlds


def make_poses(robot, count, random):
    """Moments of the first clip, if there is one."""
    times = random.uniform(0, robot.clips[0][1] if robot.clips else 0, count)
    return np.ascontiguousarray(robot.node_matrices(0 if robot.clips else None, times)[..., :3, :])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="the robot")
    parser.add_argument("-n", type=int, default=4096, help="worlds")
    parser.add_argument("--size", type=int, default=64)
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--device", help="with cuda or cuda:N, poses and pictures are PyTorch's tensors on that GPU")
    parser.add_argument("-o", type=Path, help="a picture of the first worlds")
    options = parser.parse_args()

    random = np.random.default_rng(1)
    gfx = ochre.Context(device=options.device)
    robot = ochre.Model(gfx, options.file)
    worlds = make_worlds(gfx, robot, options, random)
    poses = make_poses(robot, options.n + POSE_TURNS, random)
    library, wait = np, gfx.wait
    if str(options.device).startswith("cuda"):
        import torch

        poses = torch.from_numpy(poses).to(options.device)
        torch.cuda.set_device(poses.device)
        library, wait = torch, torch.cuda.synchronize

    def run(frames):
        start = time.perf_counter()
        for frame in range(frames):
            worlds.set_poses(poses[frame % POSE_TURNS :][: options.n])
            for picture in worlds.draw().values():
                library.from_dlpack(picture)
        wait()
        return 1000 * (time.perf_counter() - start) / frames

    def memory_mb():
        return {
            "host": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
            "gpu": gfx.stats().gpu_memory_bytes / 2**20,
        }

    run(WARM_UP_FRAMES)
    before = memory_mb()
    milliseconds = run(options.frames)
    line = {"renderer": f"ochre-{library.__name__}", "scene": "worlds", "n": options.n, "file": options.file.name}
    line |= {
        "size": f"{options.size}x{options.size}",
        "device": gfx.device.name,
        "ms_per_frame": round(milliseconds, 3),
    }
    print(json.dumps(line | {f"{kind}_growth_mb": round(now - before[kind], 2) for kind, now in memory_mb().items()}))
    if options.o:
        ochre.save_image(options.o, np.hstack(worlds.read("color", slice(8))[:, 0]))


if __name__ == "__main__":
    main()
