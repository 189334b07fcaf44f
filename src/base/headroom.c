#include "base/headroom.h"

#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/number.h"

enum { SMALL_BYTES = 1 << 26, LONGEST_TEXT = 4096 };

/* Empty if the system has no such file. */
static void read_text(const char *path, char text[LONGEST_TEXT])
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t length = file >= 0 ? read(file, text, LONGEST_TEXT - 1) : 0;
    text[length > 0 ? length : 0] = '\0';
    if (file >= 0) {
        close(file);
    }
}

static double leading_number(const char *text, double otherwise)
{
    int64_t number = 0;
    return trd_parse_int(text, strspn(text, "0123456789"), &number) ? (double)number : otherwise;
}

/* `group` is a path that ends with its line. */
static double limit_above(const char *mount, const char *group, const char *setting)
{
    double least = INFINITY;
    const int length = (int)strcspn(group, "\n");
    for (int end = 0; end <= length; end++) {
        if (end == length || group[end] == '/') {
            char path[PATH_MAX];
            char text[LONGEST_TEXT];
            trd_format(path, sizeof path, "%s%.*s/%s", mount, end, group, setting);
            read_text(path, text);
            least = fmin(least, leading_number(text, INFINITY));
        }
    }
    return least;
}

double trd_group_memory_limit(const char *membership, const char *root)
{
    char text[LONGEST_TEXT];
    read_text(membership, text);
    const char *old = strstr(text, ":memory:"); /* version 1 has a tree for each resource */
    if (old != NULL) {
        char mount[PATH_MAX];
        trd_format(mount, sizeof mount, "%s/memory", root);
        return limit_above(mount, old + strlen(":memory:"), "memory.limit_in_bytes");
    }
    const char *unified = strstr(text, "0::");
    return unified != NULL ? limit_above(root, unified + strlen("0::"), "memory.max") : INFINITY;
}

static double memory_left(void)
{
    const double page = (double)sysconf(_SC_PAGESIZE);
    const long pages = sysconf(_SC_PHYS_PAGES);
    double most = pages > 0 ? page * (double)pages : INFINITY;
    most = fmin(most, trd_group_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        most = fmin(most, (double)limit.rlim_cur);
    }
    char text[LONGEST_TEXT];
    read_text("/proc/self/statm", text);
    const char *resident = strchr(text, ' ');
    return fmax(0, most - (resident != NULL ? page * leading_number(resident + 1, 0) : 0));
}

bool trd_memory_fits(double bytes)
{
    return bytes < SMALL_BYTES || bytes <= memory_left();
}

static trd_digits size_text(double bytes)
{
    trd_digits size;
    if (bytes < 1e9) {
        trd_format(size.text, sizeof size.text, "%.0f MB", ceil(bytes / 1e6));
    } else {
        trd_format(size.text, sizeof size.text, "%.1f %s", bytes / (bytes < 1e12 ? 1e9 : 1e12),
                   bytes < 1e12 ? "GB" : "TB");
    }
    return size;
}

void trd_explain_memory(double bytes, const char *purpose, toroid_error *error)
{
    const double left = memory_left();
    if (bytes > left) {
        trd_set_message(error,
                        "not enough memory for %s: at least %s more is needed, and %s is left",
                        purpose, size_text(bytes).text, size_text(left).text);
    } else {
        trd_set_message(error, "not enough memory for %s: at least %s more is needed", purpose,
                        size_text(bytes).text);
    }
}

toroid_status trd_check_memory(double bytes, const char *purpose, toroid_error *error)
{
    if (trd_memory_fits(bytes)) {
        return TOROID_OK;
    }
    trd_explain_memory(bytes, purpose, error);
    return TOROID_NO_MEMORY;
}
