"""Check a run's reported figures, read as JSON from standard input, with NumPy alone.

usage: figures.py RUN.npz TRAIN TEST, each a folder of class folders of PGM files,
or the start of the names of two IDX files, such as mnist/train.
"""
import gzip
import json
import pathlib
import sys

import numpy as np


def read(where):
    if pathlib.Path(where).is_dir():
        files = sorted(pathlib.Path(where).glob("*/*.pgm"))
        images = [np.frombuffer(f.read_bytes()[-120:], np.uint8).reshape(10, 12) for f in files]
        return np.array(images) / 255, np.unique([f.parent.name for f in files], return_inverse=True)[1]
    images = np.frombuffer(gzip.open(where + "-images-idx3-ubyte.gz").read(), np.uint8, offset=16)
    labels = np.frombuffer(gzip.open(where + "-labels-idx1-ubyte.gz").read(), np.uint8, offset=8)
    return images.reshape(-1, 28, 28) / 255, labels


def sigmoid(a):
    return 1 / (1 + np.exp(-a))


def send_up(X):
    X = (X - run["mean"]) / run["scale"] / run.get("Sigma", 1) ** 2
    if "W" in run:
        return run["C"] + (X.reshape(len(X), -1) @ run["W"].T).reshape(-1, *run["C"].shape)
    return run["C"] + run["U"] @ X @ run["V"].T


def hidden(X):
    return send_up(X) if "Gamma" in run else sigmoid(send_up(X))


def visible(Y):
    Y = Y / run.get("Gamma", 1) ** 2
    if "W" in run:
        X = run["B"] + (Y.reshape(len(Y), -1) @ run["W"]).reshape(-1, *run["B"].shape)
    else:
        X = run["B"] + run["U"].T @ Y @ run["V"]
    return (X if "Sigma" in run else sigmoid(X)) * run["scale"] + run["mean"]


run = dict(np.load(sys.argv[1]))
assert json.loads(run.pop("run.json"))["format"] >= 1
assert all(a.dtype == np.float32 for a in run.values())
reported = json.load(sys.stdin)
X, labels = read(sys.argv[3])
if "P" in run:
    A = send_up(X)
    guess = np.argmax([d + np.logaddexp(0, A + P).sum((1, 2)) for P, d in zip(run["P"], run["d"])], 0)
else:
    norm = np.linalg.norm
    error = np.mean(norm(X - visible(hidden(X)), axis=(1, 2)) / norm(X, axis=(1, 2)))
    assert abs(error - reported["recon_error"]) < 1e-5, (error, reported)
    known, known_labels = read(sys.argv[2])
    gallery, queries = hidden(known).reshape(len(known), -1), hidden(X).reshape(len(X), -1)
    lengths = (gallery**2).sum(1)
    guess = np.concatenate([known_labels[(lengths - 2 * q @ gallery.T).argmin(1)] for q in np.array_split(queries, 20)])
accuracy = np.mean(guess == labels)
assert abs(accuracy - reported["accuracy"]) < 1.5e-4, (accuracy, reported)
print("NumPy agrees: accuracy", accuracy)
