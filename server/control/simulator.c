#include "control/simulator.h"

#include "base/text.h"
#include "control/control.h"
#include "report/verdict.h"

bool simulator_load(struct simulator *simulator, const char *text, size_t length,
                    struct problem *problem)
{
    struct engine *engine =
        engine_new(text, length, &simulator->setup, simulator->wall_us, problem);
    if (engine == NULL)
        return false;
    struct buffer kept = {0};
    buffer_append(&kept, text, length);
    simulator->restarted |= simulator->engine != NULL &&
                            (simulator->engine->calls > 0 ||
                             !text_is(buffer_text(&kept), buffer_text(&simulator->scenario_text)));
    if (simulator->engine != NULL)
        verdict_carry_over(simulator->engine, engine);
    simulator_free(simulator);
    simulator->engine = engine;
    simulator->scenario_text = kept;
    if (simulator->on_load != NULL)
        simulator->on_load(simulator);
    return true;
}

void simulator_submit(struct simulator *simulator, struct http_request *request, struct peer *peer)
{
    if (text_after(request->path, CONTROL_PREFIX) == NULL &&
        !text_is(request->path, CONTROL_ROOT)) {
        engine_submit(simulator->engine, request, peer);
        return;
    }
    struct http_response response = {0};
    control_handle(simulator, request, &response);
    peer->reply(peer, &response, DELIVER_WHOLE, false);
    http_response_free(&response);
    http_request_free(request);
}

void simulator_tick(struct simulator *simulator, int64_t wall_us)
{
    simulator->wall_us = wall_us;
    if (simulator->engine != NULL)
        engine_tick(simulator->engine, wall_us);
}

void simulator_free(struct simulator *simulator)
{
    if (simulator->engine != NULL)
        engine_free(simulator->engine);
    simulator->engine = NULL;
    buffer_free(&simulator->scenario_text);
}
