#include "toroid/base.h"

const char *toroid_version(void)
{
    return TOROID_VERSION;
}
