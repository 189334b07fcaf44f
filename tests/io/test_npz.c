#include <string.h>
#include <zlib.h>

#include "io/grid/npy.h"
#include "support/reading.h"

enum { DEFLATED = 1, ZIP64 = 2, FORMS = 4 };

typedef struct draft {
    int form;
    int count;
    trd_text file;
    trd_text directory;
} draft;

/* Little-endian, and padded with zeros if `length` is more than 8. */
static void put(trd_text *text, int64_t value, int length)
{
    for (int at = 0; at < length; at++, value >>= 8) {
        trd_text_append(text, &(unsigned char){value & 0xff}, 1);
    }
}

/* Adds the array {first, 2, 3}. Of the local header, only the lengths are filled in. */
static void add(draft *d, const char *name, int32_t first)
{
    const trd_geometry geometry = {.axes = 1, .side = {3}, .cells = 3};
    assert_ok(trd_npy_write_int32("a", &geometry, (const int32_t[]){first, 2, 3}, &error));
    const trd_text array = load_file("a", d->file.pool);
    trd_text data = array;
    if (d->form & DEFLATED) { /* gzip is deflate between 10 bytes and 8 */
        data = load_file(save_gzip("a", array.bytes, array.length), d->file.pool);
        data = (trd_text){.bytes = data.bytes + 10, .length = data.length - 18};
    }
    const bool wide = d->form & ZIP64;
    trd_text *entry = &d->directory;
    trd_text_put(entry, "PK\1\2");
    put(entry, 0, 6);
    put(entry, d->form & DEFLATED ? Z_DEFLATED : 0, 6);
    put(entry, (int64_t)crc32(0, (const Bytef *)array.bytes, (uInt)array.length), 4);
    put(entry, wide ? UINT32_MAX : data.length, 4);
    put(entry, wide ? UINT32_MAX : array.length, 4);
    put(entry, (int64_t)strlen(name), 2);
    put(entry, wide ? 28 : 0, 12);
    put(entry, wide ? UINT32_MAX : d->file.length, 4);
    trd_text_put(entry, name);
    if (wide) {
        put(entry, 1 | 24 << 16, 4);
        put(entry, array.length, 8);
        put(entry, data.length, 8);
        put(entry, d->file.length, 8);
    }
    trd_text_put(&d->file, "PK\3\4");
    put(&d->file, 0, 22);
    put(&d->file, (int64_t)strlen(name), 4);
    trd_text_put(&d->file, name);
    trd_text_append(&d->file, data.bytes, data.length);
    d->count++;
}

static const char *save(const draft *d)
{
    const bool wide = d->form & ZIP64;
    trd_text file = {.pool = d->file.pool};
    trd_text_append(&file, d->file.bytes, d->file.length);
    trd_text_append(&file, d->directory.bytes, d->directory.length);
    if (wide) {
        const int64_t record = file.length;
        trd_text_put(&file, "PK\6\6");
        put(&file, 44, 28);
        put(&file, d->count, 16);
        put(&file, d->file.length, 8);
        trd_text_put(&file, "PK\6\7");
        put(&file, 0, 4);
        put(&file, record, 12);
    }
    trd_text_put(&file, "PK\5\6");
    put(&file, 0, 6);
    put(&file, wide ? UINT16_MAX : d->count, 6);
    put(&file, wide ? UINT32_MAX : d->file.length, 6);
    return save_bytes("a.npz", file.bytes, file.length);
}

TEST(one_array_is_read_and_of_several_one_is_chosen)
{
    trd_pool pool = {0};
    for (int form = 0; form < FORMS; form++) {
        draft d = {form, 0, {.pool = &pool}, {.pool = &pool}};
        add(&d, "sheet.xml", 9);
        assert_refused(save(&d), "", "without NumPy arrays");
        add(&d, "work.npy", 7);
        assert_reads(save(&d), "", "3: 7 2 3");
        add(&d, "wet.npy", 0);
        assert_refused(save(&d), "", "choose one with --variable NAME: work, wet");
        assert_refused("a.npz", "variable=dry", "no array \"dry\", only these: work, wet");
        assert_reads("a.npz", "variable=work mask=a.npz:wet", "3: _ 2 3");
    }
    trd_pool_free(&pool);
}

TEST(damage_anywhere_is_refused_or_harmless)
{
    trd_pool pool = {0};
    for (int form = 0; form < FORMS; form++) {
        draft d = {form, 0, {.pool = &pool}, {.pool = &pool}};
        add(&d, "work.npy", 7);
        const trd_text file = load_file(save(&d), &pool);
        for (int64_t at = 4; at < file.length; at++) {
            assert_refused(save_bytes("b.npz", file.bytes, at), "", "cut short");
            file.bytes[at] ^= (char)0x81;
            toroid_grid *grid = NULL;
            const toroid_status status =
                toroid_grid_read(save_bytes("b.npz", file.bytes, file.length), NULL, &grid, NULL);
            assert_true(
                status == TOROID_BAD_INPUT ||
                (status == TOROID_OK && strcmp(grid_as_text(grid, &pool), "3: 7 2 3") == 0));
            toroid_grid_free(grid);
            file.bytes[at] ^= (char)0x81;
        }
    }
    trd_pool_free(&pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_array_is_read_and_of_several_one_is_chosen),
        cmocka_unit_test(damage_anywhere_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);
}
