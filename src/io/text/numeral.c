#include "io/text/numeral.h"

#include <math.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/number.h"

enum { LONGEST_NUMERAL = 380, EXACT_POWER = 22, EXACT_DIGITS = 15 };

static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                               1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                               1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* A number taken apart, without its sign. */
typedef struct parts {
    uint64_t digits; /* means nothing if there are more than 19 */
    int whole;       /* digits before the mark */
    int fraction;
    int exponent;
    bool marked;
    bool grouped;
    bool scaled;
    const char *mantissa_end;
} parts;

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits, int *count)
{
    const char *first = at;
    uint64_t sum = *digits;
    for (; at < end && trd_is_digit(*at); at++) {
        sum = 10 * sum + (uint64_t)(*at - '0');
    }
    *digits = sum;
    *count += (int)(at - first);
    return at;
}

/* The length of a separator of thousands: the other mark, an apostrophe, or a space that does not
 * break. */
static int group_mark_length(const char *at, const char *end, char mark)
{
    static const char *const others[] = {"'", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89"};
    if (*at == (mark == '.' ? ',' : '.')) {
        return 1;
    }
    for (int which = 0; which < TRD_COUNT(others); which++) {
        const size_t length = strlen(others[which]);
        if ((size_t)(end - at) >= length && memcmp(at, others[which], length) == 0) {
            return (int)length;
        }
    }
    return 0;
}

/* NULL unless every group has three digits. */
static const char *take_groups(const char *at, const char *end, char mark, parts *number)
{
    for (int length = 0; at < end && (length = group_mark_length(at, end, mark)) > 0;) {
        const int before = number->whole;
        at = take_digits(at + length, end, &number->digits, &number->whole);
        number->grouped = true;
        if (number->whole != before + 3) {
            return NULL;
        }
    }
    return at;
}

/* Fortran writes D or Q for E, and leaves the letter out before three digits. */
static bool take_exponent(const char *at, const char *end, parts *number)
{
    const int letter = *at | 0x20;
    const bool lettered = letter == 'e' || letter == 'd' || letter == 'q';
    at += lettered;
    const bool has_sign = at < end && (*at == '+' || *at == '-');
    const bool negative = has_sign && *at == '-';
    uint64_t size = 0;
    int count = 0;
    if (take_digits(at + has_sign, end, &size, &count) != end || count < 1 || count > 6) {
        return false;
    }
    number->scaled = true;
    number->exponent = negative ? -(int)size : (int)size;
    return !number->grouped && (lettered || (has_sign && count == 3 && number->fraction > 0));
}

static inline bool take_apart(const char *first, const char *end, char mark, parts *number)
{
    *number = (parts){0};
    const char *at = take_digits(first, end, &number->digits, &number->whole);
    if (at < end && *at != mark && number->whole >= 1 && number->whole <= 3 && *first != '0') {
        at = take_groups(at, end, mark, number);
        if (at == NULL) {
            return false;
        }
    }
    if (at < end && *at == mark) {
        number->marked = true;
        at = take_digits(at + 1, end, &number->digits, &number->fraction);
    }
    number->mantissa_end = at;
    return number->whole + number->fraction > 0 && (at == end || take_exponent(at, end, number));
}

static double value_of(const char *first, const parts *number)
{
    uint64_t digits = number->digits;
    int power = number->exponent - number->fraction;
    if (number->whole + number->fraction <= 19) {
        /* NumPy's savetxt pads every number to 19 digits. */
        for (; digits > (uint64_t)1 << 53 && digits % 10 == 0; digits /= 10) {
            power++;
        }
        /* Both operands are exact, so the one rounding is the right one (Clinger, 1990). */
        if (digits <= (uint64_t)1 << 53 && power >= -EXACT_POWER && power <= EXACT_POWER) {
            return power < 0 ? (double)digits / powers[-power] : (double)digits * powers[power];
        }
    }
    char plain[LONGEST_NUMERAL + sizeof(trd_digits) + 1];
    size_t length = 0;
    for (const char *at = first; at < number->mantissa_end; at++) {
        plain[length] = *at;
        length += trd_is_digit(*at);
    }
    plain[length++] = 'e';
    const trd_digits exponent = trd_format_int(number->exponent - number->fraction);
    memcpy(plain + length, exponent.text, sizeof exponent.text);
    double value = NAN;
    trd_parse_real(plain, strlen(plain), &value);
    return value;
}

/* Returns what follows the sign. Word processors write a minus as U+2212. */
static const char *take_sign(trd_span text, bool *negative)
{
    const bool typeset = text.length > 3 && memcmp(text.start, "\xe2\x88\x92", 3) == 0;
    *negative = typeset || text.start[0] == '-';
    return text.start + (typeset ? 3 : *negative || text.start[0] == '+');
}

static trd_numeral read_word(trd_span word, bool negative)
{
    if (trd_word_index(word, "inf|infinity") >= 0) {
        return (trd_numeral){negative ? -INFINITY : INFINITY, .kind = TRD_TOKEN_NUMBER};
    }
    const bool missing = trd_word_index(word, "nan|na|n/a|#n/a|null|none") >= 0;
    return (trd_numeral){NAN, .kind = missing ? TRD_TOKEN_MISSING : TRD_TOKEN_WORD};
}

__attribute__((noinline)) static trd_numeral read_any(trd_span text, char mark)
{
    if (text.length == 0 || text.length > LONGEST_NUMERAL) {
        return (trd_numeral){NAN, .kind = text.length == 0 ? TRD_TOKEN_EMPTY : TRD_TOKEN_WORD};
    }
    bool negative = false;
    const char *first = take_sign(text, &negative);
    const char *end = text.start + text.length;
    char used = (char)(mark != 0 ? mark : '.');
    parts number;
    bool sound = take_apart(first, end, used, &number);
    parts other;
    if (mark == 0 && (!sound || number.grouped) && take_apart(first, end, ',', &other)) {
        used = ',';
        number = other;
        sound = true;
    }
    if (!sound) {
        return read_word((trd_span){first, end - first}, negative);
    }
    const double size = value_of(first, &number);
    const bool matters = number.marked || (number.grouped && memchr(first, used == '.' ? ',' : '.',
                                                                    (size_t)(end - first)) != NULL);
    return (trd_numeral){negative ? 0 - size : size, TRD_TOKEN_NUMBER, (char)(matters ? used : 0),
                         .doubtful = mark == 0 && number.fraction == 3 && number.whole >= 1 &&
                                     number.whole <= 3 && *first != '0' && !number.scaled};
}

/* Most numbers are a few digits and perhaps a point, and are read here in one pass. */
trd_numeral trd_read_numeral(trd_span text, char mark)
{
    if (text.length == 0 || text.length > EXACT_DIGITS) {
        return read_any(text, mark);
    }
    const char *end = text.start + text.length;
    uint64_t digits = 0;
    int whole = 0;
    int fraction = 0;
    const char *at = take_digits(text.start, end, &digits, &whole);
    if (at == end) {
        return (trd_numeral){(double)digits, .kind = TRD_TOKEN_NUMBER};
    }
    if (*at != '.' || mark == ',' || whole == 0 ||
        take_digits(at + 1, end, &digits, &fraction) != end) {
        return read_any(text, mark);
    }
    return (trd_numeral){(double)digits / powers[fraction], TRD_TOKEN_NUMBER, '.',
                         .doubtful =
                             mark == 0 && fraction == 3 && whole <= 3 && *text.start != '0'};
}

bool trd_is_numeral(trd_span text)
{
    bool negative = false;
    parts number;
    if (text.length > 0 && text.length <= LONGEST_NUMERAL &&
        take_apart(take_sign(text, &negative), text.start + text.length, '.', &number)) {
        return true;
    }
    const trd_token_kind kind = trd_read_numeral(text, 0).kind;
    return kind == TRD_TOKEN_NUMBER || kind == TRD_TOKEN_MISSING;
}
