/* Takes a connection's TLS handshake through the engine, as the call tls.handshake. If the scenario
 * does not name that call, the engine hears only of handshakes that fail. */
#pragma once

#include "control/simulator.h"
#include "core/handshake.h"
#include "net/transport.h"

enum handshake_step {
    HANDSHAKE_UNSEEN,
    HANDSHAKE_HELD, /* the engine has the next word */
    HANDSHAKE_ADMITTED,
    HANDSHAKE_PRESENTED,
    HANDSHAKE_OVER,
};

/* The owner zeroes it and sets the first three fields; what they point to is borrowed. */
struct handshake {
    struct simulator *simulator;
    struct transport *transport;
    /* Asks for handshake_advance to be called soon, and must not call it. */
    void (*wake)(struct handshake *handshake);

    struct peer peer;
    enum handshake_step step;
    struct handshake_report report;
    enum delivery fate;
};

/* Does what the transport's news or the engine's calls for. Returns DELIVER_WHOLE while the
 * connection may go on, DELIVER_NOTHING to reset it, or DELIVER_NOTHING_AND_CLOSE. */
enum delivery handshake_advance(struct handshake *handshake);

/* Whether a rule holds it. Meanwhile the connection takes no request, and is not idle. */
static inline bool handshake_is_held(const struct handshake *handshake)
{
    return handshake->step == HANDSHAKE_HELD;
}

/* The connection is over. */
void handshake_end(struct handshake *handshake);
