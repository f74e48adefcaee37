/* The journal as `serve` shows it on a terminal: one line a call. */
#pragma once

#include "engine/engine.h"
#include "report/colour.h"

/* How far the log has got. A zeroed one is at the start. */
struct log {
    int64_t started_us; /* of the engine that it follows */
    uint64_t last_seq;
};

/* Appends the calls that have been answered since it was last called. */
void log_catch_up(struct log *log, const struct engine *engine, const struct colour_writer *out);
