/* Goes as far as it can in one pass. Each write's watch event queues the instance again, so a later
 * pass may start from a version that this one has already left behind. */
#include "controller.h"
#include "instance.h"
#include "steps.h"

static void provision(struct pass *pass)
{
    if (!instance_has_references(pass->instance) && !step_resolve_references(pass))
        return;
    if (!step_read_parameters(pass))
        return;
    if (!instance_has_started(pass->instance) && !step_record_start(pass))
        return;
    step_call_broker(pass);
}

int main(void)
{
    return controller_run(provision);
}
