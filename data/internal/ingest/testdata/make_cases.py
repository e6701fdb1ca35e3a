"""Writes the fixtures in cases/ with SciPy, Pillow and h5py; or, given the word parquet, that one with pyarrow.

Run it from here. The pixels are MNIST's first twelve test images, cropped to 24x20 as in make.py.
"""
import gzip
import json
import os
import pickle
import struct
import sys
import zlib

import numpy as np


def mnist(name, header):
    return np.frombuffer(gzip.open(f"../../../../assets/mnist/t10k-{name}-ubyte.gz").read(), np.uint8, offset=header)


X, y = mnist("images-idx3", 16).reshape(-1, 28, 28)[:12, 2:26, 4:24], mnist("labels-idx1", 8)[:12].astype(int)
flat = X.reshape(12, -1)
red = np.stack([X, 0 * X, 0 * X], axis=-1)
os.makedirs("cases", exist_ok=True)
os.chdir("cases")


def write_parquet():
    import pyarrow
    import pyarrow.parquet

    def png(image):
        def chunk(kind, content):
            return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

        header = struct.pack(">IIBBBBB", 20, 24, 8, 2 if image.ndim == 3 else 0, 0, 0, 0)
        rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in image))
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")

    features = {"label": {"names": [f"digit {k}" for k in range(10)], "_type": "ClassLabel"}}
    for name, images in ("hugging-face", X), ("red", red):
        table = pyarrow.table({"image": [{"bytes": png(x), "path": f"{i}.png"} for i, x in enumerate(images)], "label": y})
        pyarrow.parquet.write_table(table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), f"{name}.parquet")


def write_pictures():
    from PIL import Image

    first = Image.fromarray(X[0])
    Image.fromarray(np.stack([X[0], X[0] // 2, 255 - X[0]], axis=-1)).save("lossy.webp", quality=90)
    Image.open("lossy.webp").save("lossy-by-pillow.png")
    first.point(lambda v: 255 * (v > 127)).convert("1").save("group4.tif", compression="group4")
    Image.fromarray(np.rot90(X[0]).astype("u2") * 16).save("turned-16-bit.tif", tiffinfo={274: 6})
    Image.fromarray(X[0].astype("f4")).save("float.tif")
    for name, images in ("stack", X[:3]), ("red-stack", red):
        pages = [Image.fromarray(x) for x in images]
        pages[0].save(f"{name}.tif", save_all=True, append_images=pages[1:], compression="tiff_lzw")


def write_arrays():
    import h5py
    from scipy import io

    def mat(name, **variables):
        io.savemat(f"{name}.mat", variables, do_compression=True)

    def batches(rows):
        return rows.reshape(3, 4, -1).transpose(1, 2, 0)

    def element(kind, content):
        return struct.pack("<II", kind, len(content)) + content + bytes(-len(content) % 8)

    mat("minibatches", batchdata=batches(flat / 255), batchtargets=batches(np.eye(10)[y]))
    rows = X.transpose(0, 2, 1).reshape(12, -1)
    mat("class-per-variable", train_0_bw=rows[:4], train_1_bw=rows[4:8], test_0_bw=rows[8:10], test_1_bw=rows[10:])
    mat("categorical", images=X.transpose(1, 2, 0))
    with open("categorical.mat", "ab") as file:
        texts = b"".join(element(1, text) for text in (b"labels", b"MCOS", b"categorical"))
        file.write(element(14, element(6, struct.pack("<II", 17, 0)) + texts))
    clouds = np.sin(np.arange(32) / 3 + np.arange(6).reshape(6, 1, 1, 1))
    sky = np.linspace(200, 50, 32)[:, None] + 30 * clouds + np.arange(3).reshape(3, 1, 1)
    mat("colour-planes-by-rows", data=sky.astype("u1").reshape(6, -1))

    np.savez_compressed("unnamed.npz", X[:8], y[:8], X[8:], y[8:])
    np.savez_compressed("only-labels.npz", order=np.arange(12), lab=y)
    with h5py.File("groups.h5", "w") as file:
        for part, rows in ("train", slice(8)), ("test", slice(8, 12)):
            file.create_dataset(f"{part}/data", data=flat[rows] / 255, compression="gzip")
            file[f"{part}/target"] = y[rows]
    with h5py.File("red.h5", "w") as file:
        file.create_dataset("images", data=red, compression="gzip")
    with h5py.File("version-7.3.mat", "w", userblock_size=512) as file:
        file.create_dataset("fea", data=X.transpose(2, 1, 0).reshape(-1, 12) * 1.0, compression="gzip")
        file["gnd"] = y[None] * 1.0
    with open("version-7.3.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")

    for name, value, protocol in [
        ("three-parts", tuple((flat[rows] / np.float32(255), y[rows]) for rows in (slice(5), slice(5, 8), slice(8, 12))), 2),
        ("old-lists", [flat.tolist()], 0),
        ("red", {b"data": red.transpose(0, 3, 1, 2), b"labels": y.tolist(), b"batch_label": b"batch 1"}, 4),
    ]:
        with open(f"{name}.pkl.gz", "wb") as file:
            file.write(gzip.compress(pickle.dumps(value, protocol), mtime=0))


def write_awkward():
    import h5py
    import scipy.io
    from PIL import Image

    exif = Image.Exif()
    exif[274] = 5  # transposed
    for name in "exif.png", "exif.webp":
        Image.fromarray(X[0].T.copy()).save(name, exif=exif.tobytes(), lossless=True)
    Image.fromarray(X[0]).convert("CMYK").save("cmyk.tif", compression="tiff_deflate")
    with h5py.File("linked.h5", "w") as file:
        file.create_dataset("x_train", data=X, compression="gzip")
        file["x_test"] = h5py.ExternalLink("rest.h5", "/x")

    def cells(items):
        column = np.empty((len(items), 1), object)
        for i, item in enumerate(items):
            column[i, 0] = item
        return column

    nested = cells([cells([cells(character) for character in alphabet]) for alphabet in X.reshape(2, 2, 3, 24, 20)])
    scipy.io.savemat("two-level-cells.mat", {"images": nested}, do_compression=True)


if sys.argv[1:] == ["awkward"]:
    write_awkward()
elif sys.argv[1:] == ["parquet"]:
    write_parquet()
else:
    write_pictures()
    write_arrays()
    write_awkward()
