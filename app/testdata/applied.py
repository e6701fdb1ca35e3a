"""Check what apply wrote, with NumPy alone.

usage: applied.py RUN.npz APPLIED.npz NEW.npz OWN.npz, where the last two are
exports of the new images and of the run's own data.
"""
import json
import sys

import numpy as np

run, out, new, own = (dict(np.load(path)) for path in sys.argv[1:])
classes = np.array(json.loads(run.pop("run.json"))["data"]["classes"])
run = {name: a.astype(float) for name, a in run.items()}
C = run["C"].ravel()
endings = [e for e in ("", "_2", "_3") if "mean" + e in run]
TO_YCC = np.array([[0.299, 0.587, 0.114], np.array([-0.299, -0.587, 0.886]) / 1.772, np.array([0.701, -0.587, -0.114]) / 1.402])


def coupling(e):
    if "W" + e in run:
        return run["W" + e]
    U, V = (run[name + e].reshape(-1, *run[name + e].shape[-2:]) for name in "UV")
    return sum(np.kron(u, v) for u, v in zip(U, V))


def each_pixel(name, otherwise):
    return np.concatenate([np.ravel(run.get(name + e, otherwise)) * np.ones(run["mean"].size) for e in endings])


W = np.hstack([coupling(e) for e in endings])
mean, scale, B, sigma = each_pixel("mean", 0), each_pixel("scale", 1), each_pixel("B", 0), each_pixel("Sigma", 1)
gamma = np.ravel(run.get("Gamma", 1))
P, d = (run["P"].reshape(-1, C.size), run["d"]) if "P" in run else (np.zeros((1, C.size)), np.zeros(1))


def through(X):
    if X.ndim == 4:
        X = np.moveaxis(X @ TO_YCC.T + [0, 0.5, 0.5], 3, 1)
    x = (X.reshape(len(X), -1) - mean) / scale
    A = C + x / sigma**2 @ W.T
    energy = ((x - B) ** 2 / sigma**2).sum(1) / 2 if "Sigma" in run else -x @ B
    if "Gamma" in run:
        return None, A, energy - ((A**2 - C**2) / gamma**2).sum(1) / 2
    scores = d + np.logaddexp(0, A[:, None] + P).sum(2)
    total = np.logaddexp.reduce(scores, axis=1)
    p = np.exp(scores - total[:, None])
    return p, (p[:, :, None] / (1 + np.exp(-A[:, None] - P))).sum(1), energy - total


def agree(name, want, slack=2e-3):
    got = out.pop(name)
    assert got.shape == want.shape and np.allclose(got, want, atol=slack, rtol=1e-4), (name, got.shape, abs(got - want).max())


X = new["X"].astype(float)
p, Y, F = through(X)
agree("features", Y.reshape(len(X), *run["C"].shape))
if "P" in run:
    agree("probabilities", p)
    guess = p.argmax(1)
else:
    known, labels = through(own["X"][~own["is_test"]])[1], own["y"][~own["is_test"]]
    guess = labels[((Y[:, None] - known) ** 2).sum(2).argmin(1)]
assert (out.pop("predicted") == classes[guess]).all() and (out.pop("classes") == classes).all()
if "B" in run:
    a = B + Y / gamma**2 @ W
    again = a * scale + mean if "Sigma" in run else 1 / (1 + np.exp(-a / scale))
    if X.ndim == 4:
        again = (np.moveaxis(again.reshape(len(X), 3, -1), 1, 2) - [0, 0.5, 0.5]) @ np.linalg.inv(TO_YCC).T
    agree("reconstruction", again.reshape(X.shape))
    flat = X.reshape(len(X), -1)
    agree("error", np.linalg.norm(flat - again.reshape(flat.shape), axis=1) / np.linalg.norm(flat, axis=1))
    agree("free_energy", F - F[0] + out["free_energy"][0], 0.02)  # it is defined up to a constant
if "y" in new:
    assert (classes[out.pop("y")] == new["classes"][new["y"]]).all()
for part in "is_train", "is_validation", "is_test":
    assert (out.pop(part) == new[part]).all(), part
assert (out.pop("files") == new["files"]).all() and not out, out.keys()
print("NumPy agrees")
