"""Films as another program sees them: Debian's ffprobe and ffmpeg, which share no code with us."""

import json
import subprocess

import numpy as np


def _run(*line):
    return subprocess.run([*map(str, line)], capture_output=True, check=True).stdout


def probe(path):
    """Its streams by kind, with their frames counted by decoding, and `format`."""
    shown = ("-count_frames", "-show_streams", "-show_format", "-of", "json")
    found = json.loads(_run("ffprobe", "-v", "error", *shown, path))
    return {each["codec_type"]: each for each in found["streams"]} | {"format": found["format"]}


def pictures(path, size):
    """(frames, height, width, 3) from 0 to 255, converted as the film's own tags say."""
    exact = ("-vsync", "passthrough", "-sws_flags", "accurate_rnd+full_chroma_int")
    raw = _run("ffmpeg", "-i", path, *exact, "-f", "rawvideo", "-pix_fmt", "rgb48le", "-")
    return np.frombuffer(raw, "<u2").reshape(-1, size[1], size[0], 3) / 257


def samples(path, speakers=2):
    """(samples, speakers)."""
    return np.frombuffer(_run("ffmpeg", "-i", path, "-f", "f32le", "-"), "<f4").reshape(
        -1, speakers
    )
