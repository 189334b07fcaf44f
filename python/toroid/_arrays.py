"""Tells kinds of array apart. pandas, xarray and SciPy are never imported, so none is required."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping, Set
from typing import Any, Protocol, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import BadInputError


class SparseMatrix(Protocol):
    """Any sparse matrix or array of SciPy."""

    def tocoo(self, copy: bool = ...) -> Any: ...


FileName = Union[str, "os.PathLike[str]"]
Source = Union[FileName, ArrayLike, SparseMatrix]
Integers = NDArray[np.int64]
Reals = NDArray[np.float64]


def is_name(source: object) -> bool:
    """Whether the library is to read this itself, as a file or as text such as "torus:8x8"."""
    return isinstance(source, (str, os.PathLike))


def is_xarray(source: object, kind: str = "DataArray") -> bool:
    module = sys.modules.get("xarray")
    return module is not None and isinstance(source, getattr(module, kind))


def is_pandas(source: object, *kinds: str) -> bool:
    module = sys.modules.get("pandas")
    return module is not None and isinstance(source, tuple(getattr(module, kind) for kind in kinds))


def is_sparse(source: object) -> bool:
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(source))


def members(source: Any) -> Any:
    """Where order is of no account, a set or an iterator will do. NumPy takes neither."""
    return list(source) if isinstance(source, (Set, Iterator)) else source


def files_of(source: Any) -> list[str]:
    """The file from which xarray opened the data."""
    path = source.encoding.get("source") if is_xarray(source) else None
    return [path] if isinstance(path, str) else []


def _is_nullable(source: object) -> bool:
    module = sys.modules.get("pandas.api.extensions")
    return module is not None and isinstance(source, module.ExtensionArray)


def _of_pandas(source: Any) -> Any:
    """NumPy alone makes objects of nullable or mixed columns. A missing value becomes NaN."""
    frame = sys.modules["pandas"].DataFrame(source).infer_objects()
    kinds = {dtype.kind for dtype in frame.dtypes}
    if not kinds <= set("biuf") or all(isinstance(dtype, np.dtype) for dtype in frame.dtypes):
        values = frame.to_numpy()
        values = values.astype(float) if values.dtype == object and kinds <= set("biuf") else values
    elif "f" in kinds or frame.isna().any(axis=None):
        values = frame.astype("Float64").to_numpy(float, na_value=np.nan)
    else:
        values = frame.to_numpy(bool if kinds == {"b"} else np.int64)
    return values.reshape(source.shape)


def numbers(source: Any, what: str) -> np.ma.MaskedArray[Any, Any]:
    """The values, masked where they are missing. xarray marks those with NaN."""
    networkx = sys.modules.get("networkx")
    if networkx is not None and isinstance(source, networkx.Graph):  # NumPy would list its nodes
        raise BadInputError(f"{what}: give a NetworkX graph as networkx.to_pandas_adjacency(graph)")
    if isinstance(source, Mapping):
        raise BadInputError(f"{what}: expected an array, not a dictionary")
    try:
        if is_xarray(source):
            source = source.to_masked_array(copy=False)
        elif is_pandas(source, "DataFrame", "Series", "Index") or _is_nullable(source):
            source = _of_pandas(source)
        array: np.ma.MaskedArray[Any, Any] = np.ma.asarray(source)
    except ValueError as error:
        raise BadInputError(f"{what}: {error}") from None
    if array.dtype.kind not in "biuf":
        raise BadInputError(f"{what}: expected real numbers, not {array.dtype}")
    return array


def complete(source: Any, what: str) -> NDArray[Any]:
    """The values, of which none may be missing."""
    array = numbers(source, what)
    missing = np.argwhere(np.atleast_1d(np.ma.getmaskarray(array)))
    if len(missing) > 0:
        raise BadInputError(f"{what}: the value at {missing[0].tolist()} is missing")
    return np.asarray(array.data)


def reals(source: Any, what: str) -> Reals:
    return np.ascontiguousarray(complete(source, what), dtype=np.float64)


def with_nan(array: Any) -> Reals:
    """A masked array, with NaN where it is masked."""
    return np.ascontiguousarray(array.astype(np.float64).filled(np.nan))


def integers(source: Any, what: str) -> Integers:
    array = np.atleast_1d(complete(source, what))
    if array.dtype == bool:
        raise BadInputError(f"{what}: expected whole numbers, not booleans")
    with np.errstate(invalid="ignore"):
        whole = np.ascontiguousarray(array, dtype=np.int64)
    if not np.array_equal(whole, array):
        raise BadInputError(f"{what}: {array[whole != array][0]} is no whole number of 64 bits")
    return whole


def entries(matrix: Any, what: str) -> tuple[Integers, Integers, NDArray[Any]]:
    """The rows, columns and values that a sparse matrix stores, or a dense one has besides 0."""
    if not is_sparse(matrix):
        dense = np.asarray(numbers(matrix, what).filled(0))
        rows, columns = np.nonzero(dense)
        return integers(rows, what), integers(columns, what), dense[rows, columns]
    if len(matrix.shape) != 2:
        raise BadInputError(f"{what}: a sparse matrix has 2 axes, not {len(matrix.shape)}")
    # Repeats stay apart, since SciPy would add them up in their own type, where they can wrap.
    listed = matrix.tocoo()
    return listed.row.astype(np.int64), listed.col.astype(np.int64), listed.data


def distinct(rows: Integers, columns: Integers) -> Integers:
    """The rows and the columns, with each pair once."""
    pairs = np.array([rows, columns])[:, np.lexsort([columns, rows])]
    return np.ascontiguousarray(pairs[:, np.diff(pairs, prepend=-1).any(axis=0)])
