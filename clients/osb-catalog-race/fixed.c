/* Ends the pass after each write, and goes on when that write comes back through the watch. */
#include "controller.h"
#include "instance.h"
#include "steps.h"

static void provision(struct pass *pass)
{
    if (!instance_has_references(pass->instance)) {
        step_resolve_references(pass);
        return;
    }
    if (!step_read_parameters(pass))
        return;
    if (!instance_has_started(pass->instance)) {
        step_record_start(pass);
        return;
    }
    step_call_broker(pass);
}

int main(void)
{
    return controller_run(provision);
}
