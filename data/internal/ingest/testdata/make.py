"""Writes the fixtures in this folder with NumPy, SciPy and Pillow, which share no code with our readers.

Run it from here. The pixels are MNIST's first twelve test images, cropped to 24x20 so that a transposition shows.
"""
import datetime
import gzip
import os

import numpy as np
from PIL import Image
from scipy import io, sparse


def mnist(name, header):
    return np.frombuffer(gzip.open(f"../../../../assets/mnist/t10k-{name}-ubyte.gz").read(), np.uint8, offset=header)


square = mnist("images-idx3", 16).reshape(-1, 28, 28)[:12]
X, y = square[:, 2:26, 4:24], mnist("labels-idx1", 8)[:12].astype(int)
words = y.astype(str)
by_rows, by_columns = X.reshape(12, -1), X.transpose(0, 2, 1).reshape(12, -1)
rgb = np.stack([X] * 3, axis=-1)


def cells(items):
    array = np.empty(len(items), object)
    for i, item in enumerate(items):
        array[i] = item
    return array


def mat(name, **variables):
    io.savemat(f"{name}.mat", variables, do_compression=True)


def npz(name, **arrays):
    np.savez_compressed(f"{name}.npz", **arrays)


for folder in "labelled", "arrays", "pictures":
    os.makedirs(folder, exist_ok=True)

# Each of these holds X and y.
mat("labelled/fea-gnd", fea=by_columns * 1.0, gnd=y[:, None], nClass=10)
mat("labelled/in-columns", A=by_columns.T / 255, Label=y[None])
mat("labelled/row-major", fea=by_rows / 127.5 - 1, gnd=y)
mat("labelled/three-axes", images=X.transpose(1, 2, 0), labels=words)
mat("labelled/colour", X=rgb.transpose(1, 2, 3, 0), y=cells(words))
mat("labelled/sparse-one-hot", x=sparse.csc_matrix(by_columns * 1.0), y=np.eye(10)[y].T)
mat("labelled/cells", I=cells(X), lab=y)
mat("labelled/cell-pairs", c=np.stack([cells(X), cells(words)], axis=1))
mat("labelled/struct-array", s=np.array(list(zip(X, words)), dtype=[("image", object), ("label", object)]))
mat("labelled/split-struct", d={"test": {"images": by_columns[11:], "labels": y[11:]}, "train": {"images": by_columns[:11], "labels": y[:11]}})
io.savemat("labelled/version-4.mat", {"fea": by_columns, "gnd": y * 1.0}, format="4")
io.savemat("labelled/version-6.mat", {"fea": by_columns, "gnd": y})
npz("labelled/keras", x_test=X[8:], y_test=y[8:], x_train=X[:8], y_train=y[:8])
npz("labelled/scikit-learn", data=by_rows, images=X, target=y)
npz("labelled/channels-first", x=rgb.transpose(0, 3, 1, 2).astype(">f4") / 255, y=words)
npz("labelled/fortran-half", x=np.asfortranarray(X[..., None].astype("f2")), y=words.astype("S"))
npz("labelled/planar", data=rgb.transpose(0, 3, 1, 2).reshape(12, -1).astype(">i2"), labels=y[:, None])
npz("labelled/interleaved", data=rgb.reshape(12, -1), labels=y.astype("u8"))
npz("labelled/label-column", table=np.c_[by_rows, y])

mat("arrays/sideways-digits", fea=square.reshape(12, -1), gnd=y)
mat("arrays/class-rows", dat=cells(X).reshape(3, 4), classcounts=[4, 4, 4], classlabels=cells(["z", "a", "m"]))
mat("arrays/class-cells", sets=cells([X[:5].transpose(1, 2, 0), X[5:].transpose(1, 2, 0)]))
mat("arrays/class-slices", data=square.transpose(2, 1, 0).reshape(784, 6, 2, order="F"))
mat("arrays/class-variables", train0=by_columns[:3], train1=by_columns[3:6], test0=by_columns[6:9], test1=by_columns[9:])
mat("arrays/no-images", title="results", z=np.array([1j, 2]), a=np.eye(3))
npz("arrays/two-sets", noisy=255 - X, clean=X)
npz("arrays/two-labels", x=X, fine_labels=y, coarse_labels=y % 2)
npz("arrays/short-labels", x=X, y=y[:11])
npz("arrays/pickled-labels", x=X, y=cells(words))
npz("arrays/dated-labels", x=X, y=cells([datetime.date(2000, 1, 1 + k) for k in y]))
npz("arrays/dictionary", digits={"images": X, "labels": y}, saved=datetime.date(2000, 1, 1))
for name, saved in ("object-pairs", np.stack([cells(X), cells(y.tolist())], axis=1)), ("dictionary", {"X": X, "y": y}):
    with gzip.GzipFile(f"arrays/{name}.npy.gz", "wb", mtime=0) as file:
        np.save(file, saved)
npz("arrays/nan", x=np.where(np.arange(12)[:, None, None] == 4, np.nan, X), y=y)

# Each of these shows X[0].
image = Image.fromarray(X[0])
for name in "grey.png", "grey.bmp", "grey.tiff", "grey.gif", "grey.pgm":
    image.save(f"pictures/{name}")
image.convert("RGB").save("pictures/colour.ppm")
image.convert("RGB").save("pictures/colour.webp", lossless=True)
image.convert("P").save("pictures/palette.png")
Image.fromarray(X[0].astype("u2") * 257).save("pictures/deep.png")
Image.fromarray(np.stack([0 * X[0], 255 - X[0]], axis=-1)).save("pictures/black-ink.png")
Image.fromarray(np.stack([0 * X[0] + 255, X[0]], axis=-1)).save("pictures/white-ink.png")
T = Image.Transpose
for orientation, turn in enumerate([T.FLIP_LEFT_RIGHT, T.ROTATE_180, T.FLIP_TOP_BOTTOM, T.TRANSPOSE, T.ROTATE_90, T.TRANSVERSE, T.ROTATE_270], 2):
    exif = Image.Exif()
    exif[0x0112] = orientation
    image.transpose(turn).save(f"pictures/exif-{orientation}.jpg", quality=100, exif=exif)

Image.fromarray(X[0].astype("f4")).resize((7, 9), Image.Resampling.BICUBIC).point(lambda v: v + 0.5).convert("L").save("bicubic-9x7.png")

# Seeds for the MAT parser's fuzzing: tiny, with every kind of variable.
kinds = {"a": np.arange(6.0).reshape(2, 3) - 1, "t": "text", "s": sparse.csc_matrix([[0, 2.0], [3, 0]]), "z": 1j}
io.savemat("../../format/mat/testdata/v4.mat", kinds, format="4")
kinds |= {"c": cells([np.int16(-5), "ü"]), "r": {"f": True}, "ra": np.array([(1,), (2,)], dtype=[("g", object)])}
io.savemat("../../format/mat/testdata/v6.mat", kinds)
io.savemat("../../format/mat/testdata/v7.mat", kinds, do_compression=True)
