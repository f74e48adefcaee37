/* What belongs to a resource is stored under its name and a slash, apart from it. So finding it
 * consults no other resource, and a lag on one part leaves the others alone. */
#pragma once

#include "apis/aws/elbv2/resource.h"

/* GROUP/ID:PORT, or GROUP/ID where there is no port: a registered target and its health. */
#define TARGETS "elbv2.targets"
/* LISTENER/ARN: a certificate beside the default one. */
#define CERTIFICATES "elbv2.certificates"
/* STORE/ID: a revocation list of a trust store. */
#define REVOCATIONS "elbv2.revocations"
/* BALANCER/PORT/GROUP: the ARN of a group that has the balancer as a target on that port. */
#define TARGETED "elbv2.targeted"

/* The indexes that indexes.h keeps. A USER is a listener or a rule. */

/* GROUP/USER: the ARN of the balancer whose listener or rule forwards to the group. */
#define REFERENCES "elbv2.references"
/* BALANCER/GROUP/USER: the same from the other side, with the ARN of the group. */
#define USES "elbv2.uses"
/* BALANCER/PORT: the name of the listener that has the port now. */
#define PORTS "elbv2.ports"
/* LISTENER/PRIORITY: the name of the rule that has the priority now. */
#define PRIORITIES "elbv2.priorities"
/* STORE/LISTENER: the ARN of a listener that uses the trust store. */
#define ASSOCIATIONS "elbv2.associations"

struct elbv2_prefix {
    char text[ELB_NAME_SIZE + 1];
};

/* Fills `prefix` and returns its text. */
const char *children_prefix(const char *parent, struct elbv2_prefix *prefix);

/* `prefix` is room for the scan's use, and must outlive it. A NULL view is the truth. */
struct scan children_scan(struct view *view, const struct collection *collection,
                          const char *parent, struct elbv2_prefix *prefix);

/* The value of the first child in the collection of that kind, or NULL. */
json_t *children_first(const struct call *call, struct view *view, const char *kind,
                       const char *parent);

/* The in-use check. A stale one may see a child that is gone, but never misses a real one. */
bool children_are_referenced(struct call *call, const char *kind, const char *parent);

/* How many there truly are. `parent` has no slash in its name. */
size_t children_count(const struct call *call, const char *kind, const char *parent);

/* Appends the values of the children that belong on the page. */
void children_fill_page(struct aws_page *page, const char *kind, const char *parent);

void children_delete(const struct call *call, const char *kind, const char *parent);

/* For children that are resources: passes each to `remove`. */
void children_remove(const struct call *call, const struct aws_kind *kind, const char *parent,
                     void (*remove)(const struct call *call, const struct elbv2_resource *child));
