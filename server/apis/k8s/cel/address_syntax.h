/* Why a text is no IP address, in the words of Go's package netip. */
#pragma once

#include "base/buffer.h"

/* Appends the reason and returns false, unless it is an address. It may have a zone. */
bool address_check_syntax(const char *text, struct buffer *reason);
