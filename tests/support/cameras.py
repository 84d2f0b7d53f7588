"""Files as cameras and download sites write them. FFmpeg's v360 does the projecting."""

import struct

import cv2
import numpy as np

import shotcaller
from tests.support.programs import ffmpeg, pictures


def textured(width=1024, seed=0):
    """An equirectangular picture with detail of several sizes everywhere, the poles included."""
    random, rows = np.random.default_rng(seed), width // 2
    yaw, pitch = np.meshgrid(
        (np.arange(width) + 0.5) / width * 2 * np.pi, (np.arange(rows) + 0.5) / rows * np.pi
    )
    rays = np.stack([np.sin(pitch) * np.sin(yaw), np.cos(pitch), np.sin(pitch) * np.cos(yaw)], -1)
    waves = random.normal(size=(3, 40)) * np.geomspace(2, 25, 40)
    phases = (rays @ waves + random.uniform(0, 7, 40)).astype(np.float32)
    tints = (6 + random.normal(0, 2, (40, 3))).astype(np.float32)
    return (128 + np.sin(phases) @ tints).clip(0, 255).astype(np.uint8)


def reprojected(clip, target, v360, after="null"):
    filters = f"v360=e:{v360}:interp=cubic,setsar=1,{after}"
    ffmpeg("-i", clip, "-vf", filters, "-preset", "ultrafast", "-crf", 4, target)
    return target


def from_stills(target, *stills, filters="null", frames=2):
    """One video track for each still."""
    inputs = [part for still in stills for part in ("-i", still)]
    maps = [part for index in range(len(stills)) for part in ("-map", index)]
    repeated = f"{filters},loop={frames - 1}:1"
    coding = "-pix_fmt", "yuvj420p", "-c:v", "libx264", "-preset", "ultrafast", "-crf", 6
    ffmpeg(*inputs, *maps, "-vf", repeated, *coding, "-f", "mp4", target)
    return target


def views_of(clip, views, size="160x120", pixel_format="rgb24", **options):
    rows = "".join(f"{frame},{','.join(map(str, view))}\n" for frame, view in enumerate(views))
    path, video = (clip.with_name(clip.name + suffix) for suffix in (".csv", ".views.mp4"))
    path.write_text("frame,yaw,pitch,roll,fov\n" + rows)
    shotcaller.render(clip, video, path=path, size=size, crf=0, preset="ultrafast", **options)
    return pictures(video, pixel_format)[: len(views)]


def psnr(first, second):
    return cv2.PSNR(first.ravel(), second.ravel())


def box(name, *contents):
    body = b"".join(contents)
    return struct.pack(">I", 8 + len(body)) + name + body


def with_box(clip, added, track=0):
    """Add a box to a track's sample entry. The index must come last, as FFmpeg writes it."""
    data, at = bytearray(clip.read_bytes()), 0
    for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", None):
        passed = track if name == b"trak" else 0
        while name and (data[at + 4 : at + 8] != name or (passed := passed - 1) >= 0):
            at += struct.unpack_from(">I", data, at)[0]
        (size,) = struct.unpack_from(">I", data, at)
        struct.pack_into(">I", data, at, size + len(added))
        at += 16 if name == b"stsd" else 8 if name else size
    clip.write_bytes(data[:at] + added + data[at:])
    return clip


def tagged(clip, projection=b"equi", fields=(0, 0, 0, 0), pose=(0, 0, 0)):
    """Spherical metadata, version 2."""
    header = box(b"prhd", struct.pack(">4i", 0, *(round(angle * 65536) for angle in pose)))
    data = box(projection, struct.pack(f">{1 + len(fields)}I", 0, *fields))
    return with_box(clip, box(b"sv3d", box(b"svhd", bytes(5)), box(b"proj", header, data)))
