"""Tells kinds of array apart. xarray and SciPy are never imported, so neither is required."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Set
from typing import Any, Protocol, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import BadInputError


class SparseMatrix(Protocol):
    """Any sparse matrix or array of SciPy."""

    def tocsr(self, copy: bool = ...) -> Any: ...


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


def is_sparse(source: object) -> bool:
    module = sys.modules.get("scipy.sparse")
    return module is not None and bool(module.issparse(source))


def members(source: Any) -> Any:
    """Where order is of no account, a set or an iterator will do. NumPy takes neither."""
    return list(source) if isinstance(source, (Set, Iterator)) else source


def numbers(source: Any, what: str) -> np.ma.MaskedArray[Any, Any]:
    """The values, masked where they are missing. xarray marks those with NaN."""
    try:
        values = source.to_masked_array(copy=False) if is_xarray(source) else source
        array: np.ma.MaskedArray[Any, Any] = np.ma.asarray(values)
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


def integers(source: Any, what: str) -> Integers:
    array = np.atleast_1d(complete(source, what))
    with np.errstate(invalid="ignore"):
        whole = np.ascontiguousarray(array, dtype=np.int64)
    if not np.array_equal(whole, array):
        raise BadInputError(f"{what}: {array[whole != array][0]} is no whole number of 64 bits")
    return whole


def square_side(shape: tuple[int, ...], what: str) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise BadInputError(f"{what}: expected a square matrix, not the shape {shape}")
    return shape[0]


def entries(matrix: Any, what: str) -> tuple[Integers, Integers, NDArray[Any]]:
    """The rows, columns and values that a sparse matrix stores, or a dense one has besides 0."""
    if not is_sparse(matrix):
        dense = np.asarray(numbers(matrix, what).filled(0))
        rows, columns = np.nonzero(dense)
        return integers(rows, what), integers(columns, what), dense[rows, columns]
    if len(matrix.shape) != 2:
        raise BadInputError(f"{what}: a sparse matrix has 2 axes, not {len(matrix.shape)}")
    merged = matrix.tocsr(copy=True)
    merged.sum_duplicates()
    listed = merged.tocoo()
    return listed.row.astype(np.int64), listed.col.astype(np.int64), listed.data
