#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"

/* Changes the locale of this thread alone, and returns the one to go back to. */
static locale_t enter_c_locale(void)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain != (locale_t)0 ? uselocale(plain) : (locale_t)0;
}

static void leave_c_locale(locale_t earlier)
{
    if (earlier != (locale_t)0) {
        freelocale(uselocale(earlier));
    }
}

bool trd_parse_int(const char *text, size_t length, int64_t *value)
{
    const bool negative = length > 0 && text[0] == '-';
    size_t at = negative || (length > 0 && text[0] == '+') ? 1 : 0;
    if (at == length) {
        return false;
    }
    int64_t sum = 0;
    for (; at < length; at++) {
        const int digit = text[at] - '0';
        if (digit < 0 || digit > 9 || !trd_multiply(sum, 10, &sum) || sum > INT64_MAX - digit) {
            return false;
        }
        sum += digit;
    }
    *value = negative ? -sum : sum;
    return true;
}

bool trd_parse_real(const char *text, size_t length, double *value)
{
    int64_t whole = 0;
    if (trd_parse_int(text, length, &whole)) {
        *value = (double)whole;
        return true;
    }
    char copy[400];
    if (length == 0 || length >= sizeof copy) {
        return false;
    }
    memcpy(copy, text, length);
    copy[length] = '\0';
    /* strtod would also take leading blanks, hexadecimal and "nan(...)". */
    if (strpbrk(copy, " \t\n\v\f\rxX(") != NULL) {
        return false;
    }
    char *end = NULL;
    const locale_t earlier = enter_c_locale();
    *value = strtod(copy, &end);
    leave_c_locale(earlier);
    return end == copy + length;
}

int trd_vformat(char *buffer, size_t size, const char *format, va_list arguments)
{
    const locale_t earlier = enter_c_locale();
    const int length = vsnprintf(buffer, size, format, arguments);
    leave_c_locale(earlier);
    return length;
}

int trd_format(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = trd_vformat(buffer, size, format, arguments);
    va_end(arguments);
    return length;
}

/* By hand, since plans hold up to millions of these and printf takes five times as long. */
trd_digits trd_format_int(int64_t value)
{
    char reversed[20];
    int count = 0;
    const bool negative = value < 0;
    uint64_t rest = negative ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        reversed[count++] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    trd_digits digits = {"-"};
    for (int at = negative; count > 0; at++) {
        digits.text[at] = reversed[--count];
    }
    return digits;
}

/* Steele and White's fixed-point method, for a value that is not whole and whose fraction fits in
 * 58 bits: it writes digits until no other double is as near to them. It is exact, and far faster
 * than trying printf at each precision. All is counted in halves of the value's last place. The
 * double below a power of two is nearer than that, but such a value's digits end long before. */
static trd_digits format_fraction(double value)
{
    int exponent = 0;
    const uint64_t halves = (uint64_t)(frexp(fabs(value), &exponent) * TRD_EXACT_LIMIT) * 2;
    const int point = 54 - exponent;
    const uint64_t one = (uint64_t)1 << point;
    trd_digits digits =
        value < 0 && value > -1 ? (trd_digits){"-0"} : trd_format_int((int64_t)value);
    char *end = digits.text + strlen(digits.text);
    *end = '.';
    uint64_t rest = halves & (one - 1);
    for (uint64_t margin = 10;; margin *= 10) {
        rest *= 10;
        *++end = (char)('0' + (rest >> point));
        rest &= one - 1;
        if (rest < margin || one - rest < margin) {
            /* No carry: had a 9 to be raised, the digit before it would have been the last. */
            *end = (char)(*end + (2 * rest > one));
            return digits;
        }
    }
}

trd_digits trd_format_real(double value)
{
    if (fabs(value) <= TRD_EXACT_LIMIT && value == floor(value)) {
        return trd_format_int((int64_t)value);
    }
    if (fabs(value) >= 1.0 / 64 && fabs(value) < TRD_EXACT_LIMIT) {
        return format_fraction(value);
    }
    trd_digits digits;
    for (int precision = 15; precision <= 17; precision++) {
        double back = 0;
        trd_format(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (trd_parse_real(digits.text, strlen(digits.text), &back) && back == value) {
            break;
        }
    }
    return digits;
}
