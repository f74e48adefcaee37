/* A server with no sockets, for the targets that load scenarios. */
#pragma once

#include "apis/apis.h"
#include "control/simulator.h"

static inline struct simulator fuzz_simulator(void)
{
    return (struct simulator){
        .setup = {all_apis, {"http://127.0.0.1:7223", "https://127.0.0.1:7223", "/raceway", "CA"}},
        .wall_us = CLOCK_MANUAL_START_MS * 1000,
    };
}
