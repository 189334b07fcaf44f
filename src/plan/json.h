/* What the writer and the reader of a plan's JSON agree on. */
#ifndef TRD_PLAN_JSON_H
#define TRD_PLAN_JSON_H

/* A path may hold any bytes, but JSON only Unicode. So a byte that is no part of a UTF-8 character
 * is written as the private-use character TRD_RAW_BYTES + byte, and read back as that byte. Those
 * characters themselves are written byte by byte in the same way, so every text comes back whole.
 */
enum { TRD_RAW_BYTES = 0xef00 };

/* The byte for which the UTF-8 at `text` stands, or 0 if it stands for itself. */
static inline unsigned char trd_raw_byte_at(const unsigned char *text)
{
    const int raw = text[0] == 0xee && (text[1] & 0xfe) == 0xbe && (text[2] & 0xc0) == 0x80;
    return raw ? (unsigned char)((text[1] & 3) << 6 | (text[2] & 0x3f)) : 0;
}

#endif
