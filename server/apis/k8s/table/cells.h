/* The columns of built-in kinds, and the ways to fill a cell. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"

/* One cell in the making. */
struct cell {
    json_t *object;
    json_t *value; /* at the column's path; may be NULL */
    int64_t now_ms;
    struct buffer text;
};

/* Appends to the cell's text and returns NULL, or returns a new value that is not text. */
typedef json_t *cell_fn(struct cell *cell);

struct column {
    const char *name;
    const char *path; /* dotted; NULL for the whole object */
    cell_fn *fill;
    const char *if_empty; /* shown in place of empty text */
    bool wide;            /* shown only with -o wide */
    const char *type;     /* "string" unless given */
};

/* Ends in a zeroed column. Kinds without columns of their own get a name and an age. */
NEVER_NULL const struct column *columns_of(const char *api_version, const char *kind);

/* Of any value. */
cell_fn cell_text, cell_number, cell_count, cell_age, cell_labels, cell_selector, cell_flag;

/* Of particular kinds. */
cell_fn cell_map_entries, cell_role, cell_users, cell_groups, cell_service_accounts;
cell_fn cell_last_seen, cell_first_seen, cell_event_object, cell_event_source, cell_event_count;
cell_fn cell_containers, cell_images, cell_ready_replicas, cell_job_status, cell_completions;
cell_fn cell_job_duration, cell_pod_ready, cell_pod_status, cell_restarts, cell_readiness_gates;
cell_fn cell_external_ips, cell_service_ports, cell_hosts, cell_addresses, cell_ingress_ports;
cell_fn cell_access_modes;

/* Appends a span such as "5m30s", more roughly the longer it is. */
void add_duration(struct buffer *out, int64_t seconds);

/* Appends the span from a time to the cell's present. False if the value is no time. */
bool cell_add_age(struct cell *cell, const json_t *time);

/* Appends text, if there is any, after a separator if it is not the first. */
void cell_add_item(struct cell *cell, const char *separator, const char *text);
