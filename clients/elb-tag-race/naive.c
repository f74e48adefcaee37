/* Takes it for granted that a group which has been created can be tagged. */
#include <stdlib.h>

#include "elb.h"

int main(void)
{
    char *arn = create_target_group("demo-aint");
    struct refusal refusal;
    if (!add_tag(arn, "Name", "demo-aint", &refusal))
        give_up("tagging resource", &refusal);
    free(arn);
    return 0;
}
