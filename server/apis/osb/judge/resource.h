/* What is surely true of one instance or binding at the broker. */
#pragma once

#include "apis/osb/judge/judge.h"

enum { JUDGE_MAX_OVERLAP = 8, JUDGE_MAX_SUSPICIONS = 4 };

enum broker_state {
    BROKER_STATE_UNKNOWN,
    BROKER_STATE_ABSENT,
    BROKER_STATE_UNANSWERED, /* its creation was sent, and may or may not have arrived */
    BROKER_STATE_RUNNING,    /* `last` was accepted with 202, and no poll has seen it end */
    BROKER_STATE_READY,
};

/* An answer that is wrong if the operation was still running. Only a later poll can tell. */
struct suspicion {
    enum broker_duty duty;
    struct broker_resource *resource; /* that `write` was about */
    struct broker_exchange write;
};

struct broker_resource {
    const char *name;
    struct broker_resource *instance; /* of a binding */
    enum broker_state state;
    struct broker_exchange last;     /* the write that brought that state about */
    struct broker_exchange creation; /* zeroed once anything may have changed the attributes */
    uint64_t halted_creation;        /* the call of the creation during which `last` deleted it */
    int64_t seen_running_ms;

    struct suspicion suspicions[JUDGE_MAX_SUSPICIONS];
    size_t suspicion_count;

    /* Refused during another write, in the wrong way if the same is accepted later. */
    struct broker_exchange refused;
    uint64_t refused_during;

    /* Writes that overlap are judged together, once the last has its answer. */
    uint64_t writes_sent;
    size_t in_flight, answered_count;
    struct broker_exchange answered[JUDGE_MAX_OVERLAP];

    /* An instance counts its deprovisions. A binding is unknown once that count has moved on. */
    uint64_t deprovisions;
};

/* writes.c: judges `answered`, and empties it. */
void judge_writes(struct broker_judge *judge, struct broker_resource *resource);

/* writes.c: a poll has said that `last` is still in progress. */
void judge_suspicions(struct broker_judge *judge, struct broker_resource *resource);

static inline void judge_enter_state(struct broker_resource *resource, enum broker_state state)
{
    resource->state = state;
    resource->suspicion_count = 0;
    if (state == BROKER_STATE_UNKNOWN || state == BROKER_STATE_ABSENT)
        resource->creation = (struct broker_exchange){0};
}

static inline struct broker_finding judge_finding(enum broker_duty duty,
                                                  const struct broker_resource *resource,
                                                  uint64_t first_call,
                                                  const struct broker_exchange *second)
{
    const char *section = duty == BROKER_BUSY ? "Blocking Operations" : second->route->section;
    return (struct broker_finding){duty,    second->version, resource ? resource->name : "catalog",
                                   section, first_call,      second->call};
}
