/* An installer's job: let an operator read Secrets in each namespace that it watches. */
#pragma once

/* The release's own namespace and those that the user has added, ending in NULL. */
extern const char *const release_watched_namespaces[];

/* Creates the operator's ServiceAccount and ClusterRole. Like the next, it exits if that fails. */
void release_create_operator(void);

/* Creates the RoleBinding that gives the operator its role in this namespace. */
void release_create_binding(const char *namespace);
