/* PNG files, through libpng. */
#include "draw/backend.h"

#ifdef TRD_HAVE_PNG
#include <png.h>

void trd_encode_png(const trd_image *image, trd_text *file)
{
    png_image header = {.version = PNG_IMAGE_VERSION,
                        .width = (png_uint_32)image->width,
                        .height = (png_uint_32)image->height,
                        .format = PNG_FORMAT_RGB};
    const int64_t pixels = (int64_t)image->width * image->height;
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(header);
    trd_pool scratch = {0};
    uint8_t *channels = TRD_NEW(&scratch, 3 * pixels, uint8_t);
    uint8_t *encoded = TRD_NEW(&scratch, (int64_t)length, uint8_t);
    if (!scratch.failed) {
        for (int64_t at = 0; at < pixels; at++) {
            channels[3 * at] = (uint8_t)(image->pixels[at] >> 16);
            channels[3 * at + 1] = (uint8_t)(image->pixels[at] >> 8);
            channels[3 * at + 2] = (uint8_t)image->pixels[at];
        }
        /* The buffer holds the worst case, so only libpng's own allocations can fail. */
        if (png_image_write_to_memory(&header, encoded, &length, 0, channels, 0, NULL)) {
            trd_text_append(file, encoded, (int64_t)length);
        } else {
            scratch.failed = true;
            scratch.wanted = (double)length;
        }
    }
    trd_pool_close(&scratch, file->pool);
}
#endif
