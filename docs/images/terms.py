"""Draw terms.png: accuracy against the number of weights, on MNIST.

usage: terms.py KRONOSCOPE FOLDER

It needs matplotlib, and a few minutes. Figures that FOLDER holds are not measured again.
"""
import json
import pathlib
import subprocess
import sys

import matplotlib.pyplot as plt

program, folder = sys.argv[1], pathlib.Path(sys.argv[2])
folder.mkdir(exist_ok=True)


def accuracy(model, terms):
    figures = folder / f"{model}-{terms}.json"
    if not figures.exists():
        flags = f"--model {model} --terms {terms} --hidden 22x22 --holdout 0 --preset accurate --epochs 20 --json"
        figures.write_bytes(subprocess.check_output([program, "train", *flags.split()]))
    return json.loads(figures.read_text())["accuracy"]


counts = (1, 2, 4, 8)
weights = [terms * 2 * 22 * 28 for terms in counts] + [22 * 22 * 28 * 28]
values = [accuracy("classmvrbm", terms) for terms in counts] + [accuracy("classrbm", 1)]
figure, panel = plt.subplots(figsize=(4.5, 3.2), layout="constrained")
panel.semilogx(weights[:-1], values[:-1], "o-", color="#2166ac", markerfacecolor="white", label="Our extension: more terms")
panel.semilogx(weights[::len(counts)], values[::len(counts)], "s", color="#b2182b", label="The papers' models")
for name, x, y in zip(["ClassMVRBM", *(f"{terms} terms" for terms in counts[1:]), "ClassRBM"], weights, values):
    offset, align = {"ClassRBM": ((-7, -9), "right"), "2 terms": ((-6, 2), "right")}.get(name, ((7, -9), "left"))
    panel.annotate(name, (x, y), offset, textcoords="offset points", ha=align, fontsize=9)
panel.set(xlabel="Weights between the layers", ylabel="Test accuracy")
panel.margins(0.1, 0.12)
panel.spines[["top", "right"]].set_visible(False)
panel.legend(frameon=False, loc="lower right")
figure.savefig(pathlib.Path(__file__).with_suffix(".png"), dpi=110)
