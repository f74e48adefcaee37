#include "net/health_server.h"

#include <event2/buffer.h>
#include <event2/http.h>

#include "base/alloc.h"

enum { MAX_REQUEST_PART = 64 << 10 };

static void answer(struct evhttp_request *request, UNUSED void *context)
{
    evhttp_add_header(evhttp_request_get_output_headers(request), "Content-Type",
                      "application/json");
    evbuffer_add_printf(evhttp_request_get_output_buffer(request), "{\"health\":\"true\"}");
    evhttp_send_reply(request, HTTP_OK, "OK", NULL);
}

bool health_server_run(struct event_base *base, const struct host *host)
{
    struct evhttp *server = allocated(evhttp_new(base));
    evhttp_set_max_headers_size(server, MAX_REQUEST_PART);
    evhttp_set_max_body_size(server, MAX_REQUEST_PART);
    evhttp_set_cb(server, "/health", answer, NULL);
    bool listens = evhttp_bind_socket(server, host->name, (uint16_t)host->port) == 0;
    if (listens)
        event_base_dispatch(base);
    evhttp_free(server);
    return listens;
}
