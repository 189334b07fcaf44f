#include "io/find_input.h"

#include <string.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "model/topology.h"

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
