/* The process of --controller: it runs beside the command, and is started again when it ends. */
#pragma once

#include "cli/run/instance.h"
#include "cli/supervisor/interrupts.h"
#include "cli/supervisor/process_tree.h"
#include "core/controller.h"

/* The owner zeroes it, and sets the fields above the gap, which are borrowed. It cannot be moved.
 */
struct controller {
    struct instance *instance;
    struct interrupts *interrupts;
    struct fast_forward *fast_forward;
    /* Runs in the new process, as a process_plan's does, with the variables to give it. */
    bool (*prepare)(void *context, json_t *variables);
    void *context;

    struct controller_io io;
    struct process_tree tree;
    char *command[4];
    int starts;
    bool broken; /* it cannot run; Raceway has complained */
};

/* Starts it, and serves it until it has come to rest. False if it has failed, after a complaint,
 * or if Raceway was interrupted. Stop it in any case. */
bool controller_start(struct controller *controller);

/* The command has ended. Serves the controller until it has come to rest, or never will. */
void controller_await_rest(struct controller *controller);

/* Kills it. Does nothing if it does not run. */
void controller_stop(struct controller *controller);

/* Adds to the verdict whether it came to rest. */
void controller_report(const struct controller *controller, json_t *verdict);
