/* The scenario's own calls set a stage, and a real account holds things that AWS would not accept
 * today. So those calls are spared the checks that no handler relies on.
 *
 * A scenario that loads must load in every later release, so a new check on an operation that is
 * already released has to be one of these. */
#pragma once

#include "apis/aws/reply.h"

static inline bool aws_has_leeway(const struct call *call)
{
    return call->from_scenario;
}

static inline bool aws_quotas_hold(const struct call *call)
{
    return aws_settings(call)->quotas && !aws_has_leeway(call);
}

/* As aws_refuse and aws_invalid, except that a call with leeway goes on, and the result is true. */
#define aws_forbid(call, ...) (aws_has_leeway(call) || aws_refuse(call, __VA_ARGS__))
#define aws_forbid_value(call, ...) (aws_has_leeway(call) || aws_invalid(call, __VA_ARGS__))
