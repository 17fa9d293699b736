"""Tensors that are not pictures. Each maker takes a random generator and a row count."""

import numpy as np
from scipy import ndimage, signal


def pick(rng, options):
    return options[rng.integers(len(options))]


def embeddings(rng, rows):
    shape = pick(rng, [(384,), (1024,), (4096,), (64, 256), (197, 192)])
    drift = ndimage.gaussian_filter1d(rng.normal(size=(rows, *shape)), 2, axis=1) * (len(shape) - 1) * 3
    return (
        drift + rng.normal(size=(rows, *shape)) * rng.lognormal(size=shape[-1]) + rng.normal(size=shape[-1])
    ).astype("f4")


def token_ids(rng, rows):
    length = pick(rng, [512, 1024, 2048, 4096])
    ids = np.minimum(rng.zipf(1.2, (rows, length)), 50000)
    return np.where(np.arange(length) < rng.integers(20, length, (rows, 1)), ids, 0).astype("i4")


def attention_masks(rng, rows):
    return (token_ids(rng, rows) > 0).astype("i1")


def one_hot(rng, rows):
    length, classes = pick(rng, [(1, 1000), (1000, 4), (128, 32), (256, 21)])
    return np.eye(classes, dtype="u1")[rng.integers(classes, size=(rows, length))].squeeze()


def tones(rng, rows):
    """Fading notes with overtones, at one pitch or a pitch a row."""
    time = np.arange(pick(rng, [4096, 16000, 16384, 22050])) / 16000
    pitch = pick(rng, [rng.uniform(80, 600, (rows, 1)), np.full((rows, 1), pick(rng, [100, 125, 250, 440]))])
    wave = sum(np.sin(2 * np.pi * pitch * k * time + rng.uniform(0, 6, (rows, 1))) / k for k in range(1, 5))
    return (wave * np.exp(-time * rng.uniform(0, 4)) + rng.normal(0, 0.02, wave.shape)).astype("f4")


def speech(rng, rows):
    """Pulses at a wandering pitch through a resonance, as 16-bit samples, in mono or stereo."""
    pitch = 140 + 1500 * ndimage.gaussian_filter1d(rng.normal(size=(rows, 16000)), 600)
    voice = signal.lfilter([1], [1, -1.85, 0.92], np.diff(np.cumsum(pitch / 16000, 1) // 1, prepend=0))
    voice = (voice * 2000 + rng.normal(0, 20, voice.shape)).astype("i2")
    return pick(rng, [voice, np.stack([voice, voice // 2], -1), np.stack([voice, voice // 2], 1)])


def seasonal_series(rng, rows):
    period, cycles = pick(rng, [(24, 30), (24, 365), (96, 28), (48, 14), (52, 20)])
    time = np.arange(period * cycles)
    season = np.sin(2 * np.pi * time / period + pick(rng, [0, np.pi / 2])) * rng.uniform(1, 3, (rows, 1))
    trend = np.cumsum(rng.normal(0, 0.05, season.shape), 1)
    return (season + trend + rng.normal(0, 0.2, season.shape)).astype("f4")


def sensor_series(rng, rows):
    length, sensors = pick(rng, [(128, 9), (1000, 12), (512, 3), (256, 64)])
    walks = np.cumsum(rng.normal(size=(rows, length, sensors)), 1) + rng.normal(0, 20, sensors)
    return pick(rng, [walks, walks.transpose(0, 2, 1)]).astype("f4")


def periodic_sensors(rng, rows):
    """A walker's accelerometer, a heartbeat or a machine's cycle, on several channels with a wandering baseline."""
    length, sensors = pick(rng, [(1024, 1), (2500, 1), (4096, 3), (1000, 12), (5000, 12), (3600, 2), (576, 1)])
    period = pick(rng, [rng.uniform(20, 120, (rows, 1, 1)), pick(rng, [24, 50, 60, 64, 100])])
    phase = np.arange(length)[:, None] / period + rng.uniform(0, 1, pick(rng, [(rows, 1, 1), (1, 1, 1)]))
    beat = pick(rng, [np.sin(2 * np.pi * phase), np.exp(-(((phase % 1 - 0.5) * 20) ** 2))])
    baseline = np.cumsum(rng.normal(0, 0.005, (rows, length, sensors)), 1) + rng.normal(0, 2, sensors)
    series = beat * rng.normal(1, 0.5, sensors) + baseline + rng.normal(0, 0.03, baseline.shape)
    return pick(rng, [series, series.transpose(0, 2, 1)]).squeeze().astype("f4")


def weights(rng, rows):
    """Layers whose inputs and outputs each have a scale of their own, with smooth kernels or a low rank."""
    shape = pick(rng, [(256, 256), (384, 96), (64, 64, 3, 3), (64, 3, 7, 7), (128, 32, 5), (96, 1, 7, 7)])
    values = rng.normal(size=(rows, *shape))
    if len(shape) == 2:
        values += rng.normal(size=(rows, shape[0], 2)) @ rng.normal(size=(rows, 2, shape[1]))
    else:
        values = ndimage.gaussian_filter(values, (0, 0, 0, *[1] * (len(shape) - 2)))
    scales = rng.lognormal(0, 0.5, (rows, *shape[:2]))[:, :, :1] * rng.lognormal(0, 0.5, (rows, 1, shape[1]))
    return (0.02 * values * scales.reshape(scales.shape + (1,) * (len(shape) - 2))).astype("f4")


def packed_tokens(rng, rows):
    """Texts of one template, laid end to end, or the positions in them."""
    length, text = pick(rng, [1024, 2048, 4096]), pick(rng, [32, 50, 64, 128])
    place = np.arange(length) % text
    words = np.minimum(rng.zipf(1.2, (rows, length)), 50000)
    ids = np.where(place < text // 2, rng.integers(50000, size=text)[place], words)
    return pick(rng, [ids, np.tile(place, (rows, 1)), np.tile(np.arange(length), (rows, 1))]).astype("i8")


def point_clouds(rng, rows):
    points = rng.normal(size=(rows, pick(rng, [1024, 2048]), 3))
    return (points / np.linalg.norm(points, axis=-1, keepdims=True)).astype("f4")


def random_bytes(rng, rows):
    return rng.integers(256, size=(rows, pick(rng, [784, 3072, 12289])), dtype="u1")


def spectrograms(rng, rows):
    """These do look like pictures, so only the absence of a problem is asked for."""
    sound = speech(rng, rows).reshape(rows, -1).astype("f4")
    return np.log(signal.spectrogram(sound, nperseg=254, noverlap=126)[2] + 1e-3).astype("f4")


MAKERS = [
    embeddings, token_ids, attention_masks, one_hot, tones, speech, seasonal_series, sensor_series, point_clouds,
    random_bytes,
]  # fmt: skip
MORE_MAKERS = [periodic_sensors, weights, packed_tokens, embeddings, seasonal_series, sensor_series]
