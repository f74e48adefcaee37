/* A verdict as JUnit XML, which CI systems show as test results. */
#pragma once

#include "base/buffer.h"

/* Appends one suite, with a case for the command, for each rule and for each expectation. */
void junit_write(json_t *verdict, struct buffer *out);
