/* JSON Schema's regular expressions, which are ECMAScript's, on top of POSIX's. */
#pragma once

#include <regex.h>
#include <stdbool.h>

/* False for what is malformed or has no POSIX form. Otherwise the caller calls regfree. */
bool osb_pattern_compile(regex_t *compiled, const char *pattern);
