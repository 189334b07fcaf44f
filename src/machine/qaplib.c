/* QAPLIB's files: the size n, perhaps the best known value, and two matrices of n x n numbers,
 * whose rows may be broken anywhere. */
#include <math.h>

#include "machine/formats.h"

static int32_t stated_size(const trd_sheet *sheet)
{
    return trd_number_after(trd_field_of_row(sheet->row, sheet->tokenizer->separator, 0), "");
}

static int64_t count_fields(const trd_sheet *sheet)
{
    int64_t count = 0;
    for (int64_t at = 1; at < sheet->rows; at++) {
        count += sheet->row[at].shape.filled;
    }
    return count;
}

/* A triangle starts with a short row too, but its next is only one longer. A size above a single
 * matrix is the matrix reader's. */
bool trd_is_qaplib(const trd_sheet *sheet)
{
    const trd_row_shape *first = &sheet->row[0].shape;
    const int64_t size = stated_size(sheet);
    if (sheet->rows < 3 || first->filled > 2 || first->words > 0 || size < 2 ||
        sheet->row[1].shape.words > 0) {
        return false;
    }
    return count_fields(sheet) == 2 * size * size ||
           (sheet->row[1].shape.filled > first->filled + 1 && sheet->rows > size + 1);
}

toroid_status trd_qaplib_matrix(const trd_sheet *sheet, int which, trd_measured *measured,
                                toroid_error *error)
{
    const int64_t size = stated_size(sheet);
    if (count_fields(sheet) != 2 * size * size) {
        return TRD_REFUSE_ROW(sheet->row, error,
                              "QAPLIB's two matrices of size %" PRId64 " have %" PRId64
                              " numbers, but %" PRId64 " follow",
                              size, 2 * size * size, count_fields(sheet));
    }
    TRD_TRY(trd_measured_start(measured, size, error));
    measured->exact = true;
    int64_t at = -which * size * size;
    for (const trd_row *row = sheet->row + 1; row < sheet->row + sheet->rows; row++) {
        trd_span rest = row->text;
        trd_span field;
        for (int64_t left = row->shape.filled;
             left > 0 && trd_next_field(&rest, row->shape.separator, &field); left--, at++) {
            double value = NAN;
            TRD_TRY(trd_sheet_number(sheet, row, field, &value, error));
            if (at >= 0 && at < size * size) {
                measured->value[at] = value;
                measured->line[at / size] = at % size == 0 ? row->line : measured->line[at / size];
            }
        }
    }
    return TOROID_OK;
}

toroid_status trd_read_qaplib(toroid_machine *machine, const trd_sheet *sheet,
                              trd_measured *measured, toroid_error *error)
{
    const char *measure = trd_option_text(machine->options, "measure");
    const int which = measure != NULL ? trd_choice_index("first|second", measure) : 0;
    if (which < 0) {
        return TRD_REFUSE(error, "for a QAPLIB file, --measure is first or second");
    }
    TRD_TRY(trd_qaplib_matrix(sheet, which, measured, error));
    trd_describe_machine(machine, "QAPLIB file, its %s matrix", which == 0 ? "first" : "second");
    return TOROID_OK;
}
