"""Writes the parsers' fixtures, each beside a JSON file of what Python reads from it.

Run it from the folder above: `make.py hdf5 mat pickle` needs h5py, and `make.py parquet` pyarrow.
"""
import json
import pickle
import sys

import numpy as np

random = np.random.default_rng(1)


def numbers(*dims, dtype="u1"):
    low = 0 if np.dtype(dtype).kind in "ub" else -100
    return (random.integers(low, 100, dims) / (4 if np.dtype(dtype).kind == "f" else 1)).astype(dtype)


def described(value):
    if isinstance(value, dict):
        return value
    value = np.asarray(value)
    if value.dtype.kind in "SUO":
        return {"dims": value.shape, "text": [s.decode() if isinstance(s, bytes) else s for s in value.ravel().tolist()]}
    return {"dims": value.shape, "values": [int(v) if v == int(v) else v for v in value.astype(float).ravel().tolist()]}


def expect(name, arrays):
    with open(f"{name}.json", "w") as file:
        json.dump({key: described(value) for key, value in arrays.items()}, file, separators=(",", ":"))


def write_hdf5():
    import h5py

    def save(name, fill, refused={}, **options):
        path = f"hdf5/testdata/{name}"
        with h5py.File(f"{path}.h5", "w", **options) as file:
            fill(file)
        found = {}
        with h5py.File(f"{path}.h5") as file:
            file.visititems(lambda key, item: found.update({key: item[()]}) if isinstance(item, h5py.Dataset) else None)
        expect(path, found | {key: {"other": phrase} for key, phrase in refused.items()})

    def types(file):
        for i, dtype in enumerate("u1 i1 <u2 >i2 <i4 >u4 <i8 <f2 >f4 <f8 bool".split()):
            file[f"n{i}"] = numbers(2, 3, dtype=dtype)
        file["scalar"], file["fixed"], file["variable"] = 2.5, np.array([b"cat", b"a"]), ["über", "", "dog"]
        file["soft"] = h5py.SoftLink("/scalar")

    def chunks(file):
        file.create_dataset("ragged", data=numbers(7, 5, 4, dtype=">i2"), chunks=(3, 2, 3), compression="gzip", shuffle=True)
        file.create_dataset("checked", data=numbers(5, 3), chunks=(3, 3), fletcher32=True, maxshape=(None, 3))
        file.create_dataset("two levels", data=numbers(140, dtype="f4"), chunks=(2,))
        file.create_dataset("gap", (6, 2), "i4", chunks=(2, 2), fillvalue=7)[:4] = 1

    def groups(file):
        file["train/inner/x"], file["test/x"] = numbers(2, 2), numbers(3)
        file["test/loop"] = file["/"]
        for i in range(12):
            file["train/inner/x"].attrs[f"note{i}"] = "x" * 40

    def refused(file):
        file.create_dataset("lzf", data=numbers(8), compression="lzf")
        file.create_dataset("unwritten", (100, 4), chunks=(1, 4))[0] = 1
        file["records"] = np.zeros(2, "i4,f4")

    def latest(file):
        file["g/whole"] = numbers(2, 3)
        file.create_dataset("chunked", data=numbers(8), chunks=(2,))

    def large(file):
        file["g/x"] = numbers(2, 3)
        for i in range(1200):  # enough for an index of three levels
            file[f"g/{i}"] = h5py.SoftLink("/")
            if i % 150 == 0:
                file[f"g/x{i}"] = numbers(2)
        del file["g/7"]
        file["outside"] = h5py.ExternalLink("other.h5", "/x")

    save("types", types)
    save("chunks", chunks)
    save("groups", groups, userblock_size=1024)
    save("refused", refused, {"lzf": "LZF", "unwritten": "never written", "records": "compound"})
    save("latest", latest, {"chunked": "libver='latest'"}, libver="latest")
    save("large", large, {"outside": "other.h5"}, libver="latest")


def write_mat():
    import h5py

    path, x = "mat/testdata/v73/kinds", numbers(2, 3, 4, dtype="f8")
    with h5py.File(f"{path}.mat", "w", userblock_size=512) as file:
        def put(name, value, kind="double", **attributes):
            file[name] = np.asarray(value).T
            file[name].attrs.update(MATLAB_class=np.bytes_(kind), **attributes)
            return file[name].ref

        put("s/x", x)
        put("words", np.array([list(b"cat"), list(b"ox ")], "u2"), "char")
        put("nothing", np.zeros(2, "u8"), MATLAB_empty=np.uint8(1))
        put("labels", np.ones((1, 6), "u4"), "categorical", MATLAB_object_decode=np.int32(3))
        put("c", np.array([[put("#refs#/a", x[0]), put("#refs#/b", x[1])]], h5py.ref_dtype), "cell")
        file["sparse/data"], file["sparse/ir"], file["sparse/jc"] = [5.0, 6.0], [1, 0], [0, 1, 1, 2]
        file["sparse"].attrs["MATLAB_sparse"] = np.uint64(2)
    with open(f"{path}.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    expect(path, {
        "s.x": x, "words": ["cat", "ox"], "nothing": np.zeros((0, 0)), "labels": {"other": "MATLAB object"},
        "c": {"dims": [1, 2], "cells": [described(x[0]), described(x[1])]}, "sparse": [[0, 0, 6], [5, 0, 0]],
    })


def write_pickle():
    def save(name, value, protocol, arrays):
        with open(f"pickle/testdata/{name}.pkl", "wb") as file:
            pickle.dump(value, file, protocol)
        expect(f"pickle/testdata/{name}", arrays)

    x, y = np.arange(0, 256, 2, dtype="u1").reshape(8, 4, 4), numbers(8, dtype=">i4")
    arrays = {
        "x": x, "fortran": np.asfortranarray(numbers(2, 3, dtype="f4")), "lists": x[:2].tolist(), "scalars": list(y.astype(int)),
        "rows": list(x), "words": ["ü\n\\", "猫"], "fixed": np.array(["a", "bc"]), "objects": np.array(["a", "bc"], object),
    }
    for protocol in range(6):
        save(f"protocol{protocol}", arrays, protocol, arrays)
    class View:
        """Pickles a transposed view as newer NumPy does, with axis_order."""

        def __reduce__(self):
            return np.core.numeric._frombuffer, (bytearray(x.tobytes()), x.dtype, (8, 2, 8), "K", (1, 2, 0))

    save("view", {"x": View()}, 5, {"x": x.reshape(8, 2, 8).transpose(1, 2, 0)})
    save("parts", ((x, y), (x[:2], y[:2])), 2, {"arr_0": x, "arr_1": y, "arr_2": x[:2], "arr_3": y[:2]})
    save("records", [{"x": a, "y": b} for a, b in zip(x, y.tolist())], 4, {"x": x, "y": y})
    save("pairs", {b"set": list(zip(x, y.tolist()))}, 4, {"set.0": x, "set.1": y})


def write_parquet():
    import pyarrow
    import pyarrow.parquet

    x, y = numbers(5, 2, 3), numbers(5, dtype="i8")
    columns = {"x": x.tolist(), "y": y, "f": y / 4, "b": y > 0, "word": list("abcab")}
    wide = {f"pixel{k}": x.reshape(5, 6)[:, k] for k in range(6)}
    for name, content, arrays, options in [
        ("snappy", columns, columns, {"row_group_size": 3}),
        ("zstd", columns, columns, {"compression": "zstd", "data_page_version": "2.0", "use_dictionary": False}),
        ("wide", {"label": y} | wide, {"label": y, "pixels": x.reshape(5, 6)}, {}),
        ("ragged", {"x": [[1], [2, 3]]}, {"x": {"other": "unequal"}}, {"compression": "none"}),
    ]:
        pyarrow.parquet.write_table(pyarrow.table(content), f"parquet/testdata/{name}.parquet", store_schema=False, **options)
        expect(f"parquet/testdata/{name}", arrays)


for wanted in sys.argv[1:]:
    globals()[f"write_{wanted}"]()
