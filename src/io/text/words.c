#include "io/text/words.h"

#include <string.h>

/* By hand, since tolower follows the locale. */
static int lower(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

int trd_word_index(trd_span text, const char *words)
{
    for (int index = 0; *words != '\0'; index++) {
        const int64_t length = (int64_t)strcspn(words, "|");
        int64_t same = 0;
        while (same < length && length == text.length && lower(text.start[same]) == words[same]) {
            same++;
        }
        if (same == length) {
            return index;
        }
        words += length + (words[length] == '|');
    }
    return -1;
}

trd_span trd_copy_span(trd_pool *pool, trd_span text)
{
    char *copy = TRD_NEW(pool, text.length + 1, char);
    return copy != NULL ? (trd_span){memcpy(copy, text.start, (size_t)text.length), text.length}
                        : trd_span_of("");
}

bool trd_same_text(trd_span one, trd_span other)
{
    return one.length == other.length && memcmp(one.start, other.start, (size_t)one.length) == 0;
}

bool trd_has_any(trd_span text, const char *characters)
{
    while (*characters != '\0' && memchr(text.start, *characters, (size_t)text.length) == NULL) {
        characters++;
    }
    return *characters != '\0';
}

trd_span trd_stem(trd_span name)
{
    int64_t length = 0;
    while (length < name.length && strchr("_ -.([", name.start[length]) == NULL) {
        length++;
    }
    const bool numbered = length + 1 < name.length && trd_is_digit(name.start[length + 1]);
    return numbered ? name : (trd_span){name.start, length};
}

static bool has_at(trd_span text, int64_t at, const char *word, int64_t length)
{
    int64_t same = 0;
    while (same < length && at + same < text.length &&
           lower(text.start[at + same]) == lower(word[same])) {
        same++;
    }
    return same == length;
}

bool trd_starts_with(trd_span text, const char *word)
{
    int64_t at = 0;
    while (at < text.length && (text.start[at] == ' ' || text.start[at] == '\t')) {
        at++;
    }
    return has_at(text, at, word, (int64_t)strlen(word));
}

bool trd_mentions(trd_span text, const char *words)
{
    while (*words != '\0') {
        const int64_t length = (int64_t)strcspn(words, "|");
        for (int64_t at = 0; at < text.length; at++) {
            if (has_at(text, at, words, length)) {
                return true;
            }
        }
        words += length + (words[length] == '|');
    }
    return false;
}

int32_t trd_number_after(trd_span text, const char *prefix)
{
    const int64_t start = (int64_t)strlen(prefix);
    if (!has_at(text, 0, prefix, start) || text.length == start || text.length > start + 9) {
        return -1;
    }
    int32_t number = 0;
    for (int64_t at = start; at < text.length; at++) {
        if (!trd_is_digit(text.start[at])) {
            return -1;
        }
        number = 10 * number + (text.start[at] - '0');
    }
    return number;
}

/* The bytes of the printable UTF-8 character at `at`, or 0 if there is none. */
static int character_length(trd_span text, int64_t at)
{
    const unsigned char *bytes = (const unsigned char *)text.start + at;
    if (bytes[0] < 0x80) {
        return bytes[0] >= ' ' && bytes[0] <= '~';
    }
    const int length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || at + length > text.length) {
        return 0;
    }
    int32_t code = bytes[0] & 0xff >> (length + 1);
    for (int next = 1; next < length; next++) {
        if (bytes[next] >> 6 != 2) {
            return 0;
        }
        code = code << 6 | (bytes[next] & 0x3f);
    }
    static const int32_t least[] = {0, 0, 0xa0, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

trd_quotation trd_quote(trd_span text)
{
    trd_quotation quotation = {""};
    size_t used = 0;
    for (int64_t at = 0; at < text.length;) {
        if (used + 8 > sizeof quotation.text) {
            memcpy(quotation.text + used, "...", sizeof "...");
            break;
        }
        const int length = character_length(text, at);
        if (length == 0) {
            quotation.text[used++] = text.start[at++] == '\t' ? ' ' : '?';
        }
        for (int copied = 0; copied < length; copied++) {
            quotation.text[used++] = text.start[at++];
        }
    }
    return quotation;
}
