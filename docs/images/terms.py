"""Draw terms.png: accuracy and likelihood against the number of weights, on MNIST.

usage: terms.py KRONOSCOPE FOLDER

It needs matplotlib, and about ten minutes. Figures that FOLDER holds are not measured again.
"""
import json
import pathlib
import subprocess
import sys

import matplotlib.pyplot as plt

program, folder = sys.argv[1], pathlib.Path(sys.argv[2])
folder.mkdir(exist_ok=True)


def measure(model, terms, flags, key):
    run, figures = (folder / f"{model}-{terms}.{ending}" for ending in ("npz", "json"))
    if not figures.exists():
        subprocess.run([program, "train", "--model", model, "--terms", str(terms), "--hidden", "22x22", "--holdout", "0",
                        "--out", run, *flags.split()], check=True)
        likelihood = ["--likelihood"] if key == "log_likelihood" else []
        figures.write_bytes(subprocess.check_output([program, "eval", run, "--json", *likelihood]))
    return json.loads(figures.read_text())[key]


figure, panels = plt.subplots(1, 2, figsize=(9, 3.2), layout="constrained")
for panel, (matrix, counts, dense, flags, key, label) in zip(panels, (
    ("ClassMVRBM", (1, 2, 4, 8), "ClassRBM", "--preset accurate --epochs 20", "accuracy", "Test accuracy"),
    ("MVRBM", (1, 2, 4), "RBM", "--preset generative", "log_likelihood", "Test log-likelihood, nats"),
)):
    weights = [terms * 2 * 22 * 28 for terms in counts] + [22 * 22 * 28 * 28]
    values = [measure(matrix.lower(), terms, flags, key) for terms in counts] + [measure(dense.lower(), 1, flags, key)]
    print(label, *zip(weights, values))
    panel.semilogx(weights[:-1], values[:-1], "o-", color="#2166ac", markerfacecolor="white", label="Our extension: more terms")
    panel.semilogx(weights[::len(counts)], values[::len(counts)], "s", color="#b2182b", label="The papers' models")
    for name, x, y in zip([matrix, *(f"{terms} terms" for terms in counts[1:]), dense], weights, values):
        offset, align = {dense: ((-7, -9), "right"), "2 terms": ((-6, 2), "right")}.get(name, ((7, -9), "left"))
        panel.annotate(name, (x, y), offset, textcoords="offset points", ha=align, fontsize=9)
    panel.set(xlabel="Weights between the layers", ylabel=label)
    panel.margins(0.1, 0.12)
    panel.spines[["top", "right"]].set_visible(False)
panels[0].legend(frameon=False, loc="lower right")
figure.savefig(pathlib.Path(__file__).with_suffix(".png"), dpi=110)
