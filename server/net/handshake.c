#include "net/handshake.h"

static void on_ask_body(struct peer *peer)
{
    struct handshake *handshake = CONTAINER(peer, struct handshake, peer);
    handshake->step = HANDSHAKE_ADMITTED;
    handshake->wake(handshake);
}

static void on_reply(struct peer *peer, const struct http_response *response,
                     enum delivery delivery, UNUSED bool streaming)
{
    struct handshake *handshake = CONTAINER(peer, struct handshake, peer);
    handshake->step = HANDSHAKE_OVER;
    if (delivery == DELIVER_NOTHING || delivery == DELIVER_HALF_BODY)
        handshake->fate = DELIVER_NOTHING;
    else if (delivery != DELIVER_WHOLE || response->status >= 300 || !handshake->report.established)
        handshake->fate = DELIVER_NOTHING_AND_CLOSE;
    if (delivery == DELIVER_WHOLE && handshake->transport->tls_state == TLS_STATE_HELLO_READ)
        transport_withhold(handshake->transport);
    handshake->wake(handshake);
}

static struct http_request new_request(const struct handshake *handshake)
{
    struct http_request request = {.method = HANDSHAKE_METHOD, .tls = true};
    http_set_target(&request, handshake->transport->tls_name.name);
    return request;
}

static void submit(struct handshake *handshake, struct http_request *request)
{
    handshake->step = HANDSHAKE_HELD;
    handshake->peer = (struct peer){.reply = on_reply};
    if (request->body.length == 0)
        handshake->peer.ask_body = on_ask_body;
    engine_submit(handshake->simulator->engine, request, &handshake->peer);
}

static void begin(struct handshake *handshake)
{
    struct http_request request = new_request(handshake);
    if (services_route(&handshake->simulator->engine->scenario.services, &request)->named)
        submit(handshake, &request);
    else
        handshake->step = HANDSHAKE_ADMITTED;
    http_request_free(&request);
}

static void present(struct handshake *handshake)
{
    handshake->step = HANDSHAKE_PRESENTED;
    handshake->report.presented = true;
    handshake->report.chain = handshake->simulator->engine->scenario.world.trust.chain;
    transport_present(handshake->transport, handshake->report.chain);
}

static void conclude(struct handshake *handshake)
{
    const struct transport *transport = handshake->transport;
    struct handshake_report *report = &handshake->report;
    report->established = transport->tls_state == TLS_STATE_DONE;
    report->alert = transport->alert;
    report->failure = transport->failure;
    if (handshake->peer.exchange != NULL) {
        handshake->step = HANDSHAKE_HELD;
        engine_supply_body(handshake->simulator->engine, &handshake->peer, report, sizeof(*report));
    } else if (report->established) {
        handshake->step = HANDSHAKE_OVER;
    } else {
        struct http_request request = new_request(handshake);
        buffer_append(&request.body, report, sizeof(*report));
        submit(handshake, &request);
    }
}

enum delivery handshake_advance(struct handshake *handshake)
{
    const struct transport *transport = handshake->transport;
    if (handshake->step == HANDSHAKE_UNSEEN && transport->tls_state == TLS_STATE_HELLO_READ)
        begin(handshake);
    if (handshake->step == HANDSHAKE_ADMITTED)
        present(handshake);
    if ((handshake->step == HANDSHAKE_UNSEEN || handshake->step == HANDSHAKE_PRESENTED) &&
        (transport->tls_state == TLS_STATE_DONE || transport->tls_state == TLS_STATE_FAILED))
        conclude(handshake);
    return handshake->fate;
}

void handshake_end(struct handshake *handshake)
{
    engine_drop_peer(handshake->simulator->engine, &handshake->peer);
}
