/* Gives a checker its I/O: its requests go into a server of its own, which forwards them. */
#pragma once

#include "cli/run/instance.h"
#include "cli/supervisor/interrupts.h"
#include "core/checker.h"

/* It cannot be moved. */
struct checker_client {
    struct checker_io io;
    struct instance instance;
    struct interrupts interrupts;
};

/* Complains and returns false on failure. It must be closed in any case. */
bool checker_client_open(struct checker_client *client, const struct runtime *runtime,
                         const struct options *options);
void checker_client_close(struct checker_client *client);
