#include <stdio.h>

#include "toroid/toroid.h"

int main(void)
{
    printf("toroid %s\n", toroid_version());
    return 0;
}
