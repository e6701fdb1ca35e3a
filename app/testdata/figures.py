"""Check a run's reported figures, read as JSON from standard input, with NumPy alone.

usage: figures.py RUN.npz TRAIN TEST, each a folder of class folders of PGM files,
or the start of the names of two IDX files, such as mnist/train.
"""
import gzip
import itertools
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
    return (1 + np.tanh(a / 2)) / 2


def softplus(a):
    return np.maximum(a, 0) + np.log1p(np.exp(-abs(a)))


def log_sum_exp(a):
    return np.logaddexp.reduce(a, axis=0)


run = dict(np.load(sys.argv[1]))
assert json.loads(run.pop("run.json"))["format"] >= 1
assert all(a.dtype == np.float32 for a in run.values())
run = {name: a.astype(float) for name, a in run.items()}

# Every layer is a vector from here on, and any coupling is the dense W that it stands for.
mean, scale, C = run["mean"].ravel(), run["scale"], run["C"].ravel()
B, sigma, gamma = (np.ravel(run.get(name, otherwise)) for name, otherwise in (("B", 0), ("Sigma", 1), ("Gamma", 1)))
P, d = (run["P"].reshape(-1, C.size), run["d"]) if "P" in run else (np.zeros((1, C.size)), [0])
if "W" in run:
    W = run["W"]
else:
    W = sum(np.kron(U, V) for U, V in zip(*(run[name].reshape(-1, *run[name].shape[-2:]) for name in "UV")))


def send_up(x):
    return C + x / sigma**2 @ W.T


def scores(x):
    A = send_up(x)
    return np.array([d_t + softplus(A + P_t).sum(1) for P_t, d_t in zip(P, d)])


def hidden(X):
    x = (X - mean) / scale
    if "Gamma" in run:
        return send_up(x)
    f = scores(x)
    return sum(p[:, None] * sigmoid(send_up(x) + P_t) for p, P_t in zip(np.exp(f - log_sum_exp(f)), P))


def visible(Y):
    a = B + Y / gamma**2 @ W
    return a * scale + mean if "Sigma" in run else sigmoid(a / scale)


def free_energy(x):
    own = ((x - B) ** 2 / sigma**2).sum(1) / 2 if "Sigma" in run else -x @ B
    return own - log_sum_exp(scores(x))


def hidden_terms(Y, beta=1, base=0):
    """The log of the sum over all images and labels, for each hidden state."""
    a, labels = B + Y @ W, log_sum_exp(beta * (Y @ P.T + d).T)
    if "Sigma" in run:
        return beta * (Y @ C + ((a**2 - B**2) / sigma**2).sum(1) / 2) + labels + np.log(sigma * scale * np.sqrt(2 * np.pi)).sum()
    return beta * (Y @ C - a @ mean / scale) + softplus(beta * a / scale + (1 - beta) * base).sum(1) + labels


def anneal(base, chains, temperatures):
    """Estimate log Z, weighing the hidden states."""
    log_w, Y = np.zeros(chains), rng.random((chains, C.size)) < 0.5
    log_z = hidden_terms(Y, 0, base)[0] + C.size * np.log(2)
    for before, beta in itertools.pairwise(np.linspace(0, 1, temperatures + 1)):
        log_w += hidden_terms(Y, beta, base) - hidden_terms(Y, before, base)
        a, label = B + Y @ W, np.argmax(beta * (Y @ P.T + d) + rng.gumbel(size=(chains, len(d))), 1)
        if "Sigma" in run:
            x = a + sigma / np.sqrt(beta) * rng.normal(size=a.shape)
        else:
            x = ((rng.random(a.shape) < sigmoid(beta * a / scale + (1 - beta) * base)) - mean) / scale
        Y = rng.random(Y.shape) < sigmoid(beta * (send_up(x) + P[label]))
    return log_z + log_sum_exp(log_w) - np.log(chains)


def likelihood(X, known):
    """Return the mean log p(X), and how far another draw or estimate may be from it."""
    if "Gamma" in run:
        M = W / gamma[:, None] / sigma
        precision = (np.eye(mean.size) - M.T @ M) / np.outer(sigma, sigma)
        off = (X - mean) / scale - np.linalg.solve(precision, (B + C / gamma**2 @ W) / sigma**2)
        constant = np.linalg.slogdet(precision / (2 * np.pi * scale**2))[1]
        return (constant - (off @ precision * off).sum(1).mean()) / 2, 0.05
    draws = [X] if "Sigma" in run else [rng.random(X.shape) < X for _ in range(8)]
    F = np.array([free_energy((drawn - mean) / scale) for drawn in draws])
    slack = 0.01 + 4.5 * np.sqrt(F.var(0).sum()) / len(X)
    if C.size <= 20:
        states = np.arange(2**C.size)[:, None] >> np.arange(C.size) & 1
        return -F.mean() - log_sum_exp(np.concatenate([hidden_terms(Y) for Y in np.array_split(states, 1 + len(states) // 4096)])), slack
    shade = known.mean(0).clip(0.001, 0.999)
    return -F.mean() - anneal(np.log(shade / (1 - shade)), reported["likelihood_chains"], reported["likelihood_temperatures"]), slack + 1


rng = np.random.default_rng(1)
reported = json.load(sys.stdin)
(known, known_labels), (X, labels) = read(sys.argv[2]), read(sys.argv[3])
known, X = known.reshape(len(known), -1), X.reshape(len(X), -1)
if "B" in run:
    error = np.mean(np.linalg.norm(X - visible(hidden(X)), axis=1) / np.linalg.norm(X, axis=1))
    assert abs(error - reported["recon_error"]) < 1e-5, (error, reported)
if "P" in run:
    guess = scores((X - mean) / scale).argmax(0)
else:
    gallery, queries = hidden(known), hidden(X)
    lengths = (gallery**2).sum(1)
    guess = np.concatenate([known_labels[(lengths - 2 * q @ gallery.T).argmin(1)] for q in np.array_split(queries, 20)])
accuracy = np.mean(guess == labels)
assert abs(accuracy - reported["accuracy"]) < 1.5e-4, (accuracy, reported)
print("NumPy agrees: accuracy", accuracy)
if "log_likelihood" in reported:
    nats, slack = likelihood(X, known)
    assert abs(nats - reported["log_likelihood"]) < slack, (nats, slack, reported)
    print("NumPy agrees: likelihood", nats)
