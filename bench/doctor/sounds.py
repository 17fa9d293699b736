"""Sound, which repeats as lines of pixels do. Each maker takes a random generator, the times and a pitch."""

import io
import subprocess
import wave

import numpy as np
from others import pick
from scipy import signal

WORDS = "a low moon rose over the calm sea and all nine men were awake in the warm room long before morning".split()
LENGTHS = [(16000, 4096), (16000, 16000), (16000, 16384), (16000, 40000), (8000, 6400), (22050, 22050), (44100, 44100), (48000, 57600), (16000, 160000)]  # fmt: skip


def tone(rng, time, pitch):
    return np.sin(2 * np.pi * pitch * time + pick(rng, [0, np.pi / 2, rng.uniform(0, 6)]))


def decaying_tone(rng, time, pitch):
    return tone(rng, time, pitch) * np.exp(-time / time[-1] * rng.uniform(1, 8))


def chord(rng, time, pitch):
    ratios = pick(rng, [(1, 1.25, 1.5), (1, 1.26, 1.498), (1, 2, 3), (1, 1.005)])
    return sum(decaying_tone(rng, time, pitch * ratio) for ratio in ratios) / len(ratios)


def sweep(rng, time, pitch):
    method = pick(rng, ["linear", "logarithmic"])
    return signal.chirp(time, pitch, time[-1], pitch * pick(rng, [1.02, 1.2, 2, 8]), method)


def synthesiser(rng, time, pitch):
    """A sawtooth or square wave jumps once a period, as a line of pixels does at its end."""
    return pick(rng, [signal.sawtooth, signal.square])(2 * np.pi * pitch * time) * np.exp(-3 * time / time[-1])


def notes(rng, time, pitch):
    """One note struck again and again, with silence between."""
    since = time % pick(rng, [0.025, 0.1, 0.25, 0.5])
    return tone(rng, since, pitch) * np.exp(-since * rng.uniform(10, 200)) * (1 - 0.7 * time / time[-1])


def spoken(rng, time, pitch):
    command = ["espeak-ng", "--stdout", "-p", str(rng.integers(20, 90)), "-v", pick(rng, ["en", "en+f3", "de"])]
    saved = subprocess.run([*command, " ".join(rng.choice(WORDS, 12))], capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(saved)) as file:
        voice = np.frombuffer(file.readframes(len(saved)), "<i2") / 2**15
        return np.interp(time, np.arange(len(voice)) / file.getframerate(), voice, right=0)


MAKERS = [tone, decaying_tone, chord, sweep, synthesiser, notes, spoken]


def make(rng, rows):
    """The sort, and rows of it in mono or stereo, as floats or whole numbers."""
    maker, (rate, length) = pick(rng, MAKERS), pick(rng, LENGTHS)
    pitches = pick(rng, [rng.uniform(60, 900, rows), [pick(rng, [50, 100, 125, 220, 250, 440, 441, 1000])] * rows])
    mono = np.stack([maker(rng, np.arange(length) / rate, pitch) for pitch in pitches])
    mono = 0.8 * mono + pick(rng, [0, 0, 0.02]) + rng.normal(0, pick(rng, [0, 0.001, 0.02]), mono.shape)
    right = np.roll(mono, pick(rng, [0, 7]), 1) * pick(rng, [0.5, 1])
    values = pick(rng, [mono, mono, np.stack([mono, right], 1), np.stack([mono, right], 2)])
    floats, words = values.astype("f4"), (values * 32000).astype("i2")
    return maker.__name__, pick(rng, [floats, floats, words, words, (values * 127 + 128).astype("u1")])
