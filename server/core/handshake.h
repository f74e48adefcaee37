/* How a TLS handshake is put as a request, so that rules and the journal can treat it as a call.
 *
 * Its path is the host that the client asks for. Its body is a `struct handshake_report`, which
 * is usually supplied late: only the client can say how a handshake ends. Without one, the client
 * has left. */
#pragma once

#include "core/trust.h"

/* No HTTP parser takes this for a method, so no client can forge a report. */
#define HANDSHAKE_METHOD "(handshake)"

struct handshake_report {
    bool established;
    bool presented; /* it got as far as `chain` */
    struct chain chain;
    int alert;           /* the client's, or 0 */
    const char *failure; /* else OpenSSL's reason; static */
};
