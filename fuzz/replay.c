/* Stands in for libFuzzer: gives a target each file of a folder. */
#include <dirent.h>
#include <limits.h>
#include <stdio.h>

#include "support.h"

static void replay(const char *folder, const char *name)
{
    static uint8_t data[1 << 16];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    fprintf(stderr, "%s\n", path);
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    const size_t size = fread(data, 1, sizeof data, file);
    REQUIRE(feof(file) != 0);
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
}

int main(int count, char **words)
{
    DIR *folder = count == 2 ? opendir(words[1]) : NULL;
    if (folder == NULL) {
        fputs("name a folder of inputs\n", stderr);
        return 2;
    }
    int inputs = 0;
    for (const struct dirent *entry = readdir(folder); entry != NULL; entry = readdir(folder)) {
        if (entry->d_name[0] != '.') {
            replay(words[1], entry->d_name);
            inputs++;
        }
    }
    closedir(folder);
    return inputs == 0;
}
