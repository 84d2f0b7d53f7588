"""Running Shotcaller as a user does, and the system's FFmpeg as an independent witness."""

import json
import subprocess
import sys

import numpy as np


def shotcaller(*arguments, status=0, **options):
    command = [sys.executable, "-m", "shotcaller", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == status, result.stderr
    return result


def ffmpeg(*arguments, stdin=None):
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    result = subprocess.run(command, input=stdin or b"", capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout


def streams(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", str(path)]
    return json.loads(subprocess.check_output(command))["streams"]


def pictures(path, pixel_format="gray", filters="null"):
    """Every frame, as frames by rows by columns by channels."""
    video = streams(path)[0]
    exact = "-sws_flags", "bicubic+accurate_rnd+full_chroma_int", "-vsync", "0"
    raw = ffmpeg(
        "-i", path, "-vf", filters, *exact, "-f", "rawvideo", "-pix_fmt", pixel_format, "-"
    )
    shape = (-1, video["height"], video["width"], *([3] if pixel_format == "rgb24" else []))
    return np.frombuffer(raw, np.uint8).reshape(shape)


def samples(path, channels=1):
    """The sound at 48 kHz, as samples by channels."""
    raw = ffmpeg("-i", path, "-ac", channels, "-ar", 48000, "-f", "f32le", "-")
    return np.frombuffer(raw, np.float32).reshape(-1, channels)


def write_pictures(path, frames, *arguments, rate=30):
    """Encode RGB or grey frames, nearly without loss, as BT.709."""
    frames = np.ascontiguousarray(frames, np.uint8)
    height, width = frames.shape[1:3]
    source = "-f", "rawvideo", "-pix_fmt", "rgb24" if frames.ndim == 4 else "gray"
    ffmpeg(
        *(*source, "-s", f"{width}x{height}", "-r", rate, "-i", "-"),
        *("-vf", "scale=out_color_matrix=bt709:out_range=tv", "-colorspace", "bt709"),
        *("-pix_fmt", "yuv420p", "-preset", "ultrafast", "-crf", 8, *arguments, path),
        stdin=frames.tobytes(),
    )
    return path
