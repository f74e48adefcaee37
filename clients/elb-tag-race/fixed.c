/* Takes "not found" for a group that it has just created to mean "not yet". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/client.h"
#include "elb.h"

enum {
    FIRST_WAIT_MS = 50,
    LONGEST_WAIT_MS = 60000,
};

int main(void)
{
    char *arn = create_target_group("demo-aint");
    struct refusal refusal;
    for (long wait = FIRST_WAIT_MS; !add_tag(arn, "Name", "demo-aint", &refusal); wait *= 2) {
        if (strcmp(refusal.code, "TargetGroupNotFound") != 0 || wait > LONGEST_WAIT_MS)
            give_up("tagging resource", &refusal);
        printf("the group is not visible yet; trying again in %ld ms\n", wait);
        refusal_free(&refusal);
        sleep_ms(wait);
    }
    free(arn);
    return 0;
}
