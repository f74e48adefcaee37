#include "core/work.h"

#include <assert.h>

#include "core/ids.h"

struct work {
    struct world *world;
    const char *key;
    work_fn *finish;
    void *state;
    json_t *data;
    struct work_outcome outcome;
    struct timer timer;
    unsigned pins;
};

static struct work *find(const struct world *world, uint64_t id)
{
    char key[ID_HEX_SIZE];
    return map_get(&world->works, id_hex(id, key));
}

static void free_work(void *value)
{
    struct work *work = value;
    timer_stop(&work->timer);
    json_decref(work->data);
    free(work);
}

static void on_end(void *context)
{
    struct work *work = context;
    assert(work->pins == 0);
    map_remove(&work->world->works, work->key);
    work->finish(work->state, work->data, &work->outcome);
    free_work(work);
}

uint64_t work_start(struct world *world, work_fn *finish, void *state, json_t *data,
                    int64_t delay_ms)
{
    char key[ID_HEX_SIZE];
    struct slot *slot = map_slot(&world->works, id_hex(++world->last_work, key));
    struct work *work = slot->value = NEW(struct work);
    *work = (struct work){
        .world = world, .key = slot->key, .finish = finish, .state = state, .data = data};
    if (delay_ms != WORK_UNTIL_REQUESTED)
        timer_start(&world->clock, &work->timer, delay_ms, on_end, work);
    return world->last_work;
}

void work_request_end(struct world *world, uint64_t id)
{
    struct work *work = find(world, id);
    if (work != NULL && work->pins == 0)
        timer_start(&world->clock, &work->timer, 0, on_end, work);
}

void work_cancel(struct world *world, uint64_t id)
{
    struct work *work = find(world, id);
    if (work == NULL)
        return;
    map_remove(&world->works, work->key);
    free_work(work);
}

void work_cancel_all(struct world *world)
{
    map_clear(&world->works, free_work);
}

bool work_is_pending(const struct world *world, uint64_t id)
{
    return find(world, id) != NULL;
}

bool work_range_is_pending(const struct world *world, struct work_range range)
{
    for (uint64_t id = range.after + 1; id <= range.last; id++)
        if (work_is_pending(world, id))
            return true;
    return false;
}

void work_pin(struct world *world, uint64_t id)
{
    struct work *work = find(world, id);
    if (work == NULL)
        return;
    work->pins++;
    timer_stop(&work->timer);
}

void work_unpin(struct world *world, uint64_t id)
{
    struct work *work = find(world, id);
    assert(work == NULL || work->pins > 0);
    if (work != NULL && --work->pins == 0)
        work_request_end(world, id);
}

void work_set_outcome(struct world *world, uint64_t id, struct work_outcome outcome)
{
    struct work *work = find(world, id);
    if (work != NULL)
        work->outcome = outcome;
}
