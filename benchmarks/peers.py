"""Seconds for FFmpeg: its `v360` filter, and the floor of bare decoding and encoding."""

from doors import timed

ENCODER = "-preset", "veryfast", "-crf", 18, "-b:a", "192k", "-y"
"""Shotcaller's own defaults."""
FOV, TALL_FOV = 80, 50.534
EXCERPT_SECONDS = 10


def decoding(*files):
    return sum(timed("ffmpeg", "-i", file, "-f", "null", "-")[0] for file in files)


def encoding(video, scratch):
    """What it costs to encode these very pictures: a transcode, less its decoding."""
    return timed("ffmpeg", "-i", video, *ENCODER, scratch / "floor.mp4")[0] - decoding(video)


def fixed_view(clip, interpolation, scratch, *limit, before=""):
    v360 = f"v360=e:flat:{interpolation}:h_fov={FOV}:v_fov={TALL_FOV}:w=1920:h=1080:reset_rot=1"
    filters = "-vf", f"{before}{v360},format=yuv420p"
    return timed("ffmpeg", "-i", clip, *filters, *ENCODER, *limit, "theirs.mp4", cwd=scratch)[0]


def moving_view(clip, interpolation, scratch, views, rate):
    """Timed on an excerpt and scaled, since every frame costs the same."""
    excerpt = views[: EXCERPT_SECONDS * rate]
    (scratch / "commands").write_text(
        "".join(
            f"{max(frame - 0.5, 0) / rate:.4f} v360 yaw {yaw:.3f}, v360 pitch {pitch:.3f};\n"
            for frame, (yaw, pitch) in enumerate(excerpt)
        )
    )
    limit = "-t", EXCERPT_SECONDS
    seconds = fixed_view(clip, interpolation, scratch, *limit, before="sendcmd=f=commands,")
    return seconds * len(views) / len(excerpt)
