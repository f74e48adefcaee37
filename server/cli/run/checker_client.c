#include "cli/run/checker_client.h"

struct awaited_call {
    struct peer peer;
    struct http_response *response;
};

static void on_reply(struct peer *peer, const struct http_response *response,
                     UNUSED enum delivery delivery, UNUSED bool streaming)
{
    struct http_response *kept = CONTAINER(peer, struct awaited_call, peer)->response;
    kept->status = response->status;
    buffer_append(&kept->body, response->body.data, response->body.length);
}

static void exchange(struct checker_io *io, struct checker_call *calls, size_t count)
{
    struct instance *instance = &CONTAINER(io, struct checker_client, io)->instance;
    struct awaited_call *awaited = xcalloc(count, sizeof(*awaited));
    server_begin_turn(&instance->server);
    for (size_t i = 0; i < count; i++) {
        awaited[i] = (struct awaited_call){{on_reply}, &calls[i].response};
        simulator_submit(&instance->simulator, &calls[i].request, &awaited[i].peer);
    }
    server_end_turn(&instance->server);
    for (size_t i = 0; i < count; i++) {
        while (awaited[i].peer.exchange != NULL && io->interrupts < 2)
            event_base_loop(instance->server.base, EVLOOP_ONCE);
        engine_drop_peer(instance->simulator.engine, &awaited[i].peer);
    }
    free(awaited);
}

static void pause_for(struct checker_io *io, int64_t milliseconds)
{
    struct event_base *base = CONTAINER(io, struct checker_client, io)->instance.server.base;
    event_base_loopexit(base, &(struct timeval){milliseconds / 1000, milliseconds % 1000 * 1000});
    event_base_dispatch(base);
}

static void tell(UNUSED struct checker_io *io, const char *sentence)
{
    inform("%s", sentence);
}

static void on_signal(void *context, UNUSED int number)
{
    struct checker_client *client = context;
    if (++client->io.interrupts == 1)
        inform("removing what this check has created; interrupt again to stop at once");
}

bool checker_client_open(struct checker_client *client, const struct runtime *runtime,
                         const struct options *options)
{
    client->io = (struct checker_io){exchange, pause_for, tell};
    interrupts_catch(&client->interrupts, runtime->base);
    client->interrupts.on_signal = on_signal;
    client->interrupts.context = client;
    return instance_open(&client->instance, runtime, options, 0);
}

void checker_client_close(struct checker_client *client)
{
    instance_close(&client->instance);
    interrupts_release(&client->interrupts);
    interrupts_pass_on(&client->interrupts);
}
