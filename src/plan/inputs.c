#include "plan/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "model/topology.h"

void trd_put_input(trd_field *inputs, const char *role, uint64_t hash, const char *path,
                   const char *description)
{
    char text[PATH_MAX];
    trd_field *record = trd_put_record(inputs, NULL);
    trd_put_text(record, "role", role);
    trd_format(text, sizeof text, "%016" PRIx64, hash);
    trd_put_text(record, "hash", text);
    if (path != NULL) {
        trd_put_text(record, "path", path);
    }
    if (path != NULL && realpath(path, text) != NULL) {
        trd_put_text(record, "absolute_path", text);
    }
    if (description != NULL) {
        trd_put_text(record, "description", description);
    }
}

/* A plan and its input are often moved together, so the plan's folder comes before the old place.
 */
const char *trd_find_input(const toroid_plan *plan, const char *record, char beside[PATH_MAX])
{
    const trd_field *input = trd_field_at(&plan->root, record);
    const char *given = trd_text_at(input, "path");
    const char *absolute = trd_text_at(input, "absolute_path");
    if (trd_names_topology(given) || access(given, F_OK) == 0) {
        return given;
    }
    const char *name = strrchr(given, '/');
    const char *endings[] = {given, name != NULL ? name + 1 : given};
    for (int at = 0; at < TRD_COUNT(endings) && plan->folder != NULL; at++) {
        trd_format(beside, PATH_MAX, "%s/%s", plan->folder, endings[at]);
        if (access(beside, F_OK) == 0) {
            return beside;
        }
    }
    return access(absolute, F_OK) == 0 ? absolute : given;
}
