/* A verdict as JUnit XML, which CI systems show as test results. */
#pragma once

#include "base/buffer.h"

/* What tells this file from a test runner's. */
#define JUNIT_START "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- Written by Raceway. -->\n"

/* Appends one suite, with a case for the command, for each rule and for each expectation. */
void junit_write(json_t *verdict, struct buffer *out);
