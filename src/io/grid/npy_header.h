/* The header of a .npy file: a Python dictionary that gives the type, the order and the shape. */
#ifndef TRD_IO_NPY_HEADER_H
#define TRD_IO_NPY_HEADER_H

#include "io/input.h"
#include "model/geometry.h"

#define TRD_NPY_MAGIC "\x93NUMPY"
#define TRD_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef struct trd_npy_header {
    char kind;    /* NumPy's letter: b, i, u or f */
    int size;     /* of an element, in bytes */
    bool swapped; /* the byte order is not this machine's */
    bool fortran;
    int64_t axes; /* may exceed TRD_AXES, but only so many sides are kept */
    int64_t side[TRD_AXES];
} trd_npy_header;

/* Leaves the input at the first element. */
toroid_status trd_npy_read_header(trd_input *input, trd_npy_header *header, toroid_error *error);

#endif
