/* JSON:API documents and errors. */
#pragma once

#include "apis/tfe/site.h"

/* Answers with `data`, which it takes over, as the document's primary data. */
void tfe_reply(struct call *call, int status, json_t *data);

/* A new resource identifier, to which attributes and relationships may be added. */
json_t *tfe_identify(const char *type, const char *prefix, const char *key);

/* A new resource; takes over `attributes`. */
json_t *tfe_resource(const char *type, const char *prefix, const char *key, json_t *attributes);

/* As an API's `refuse`. */
void tfe_refuse(struct call *call, const char *code, const char *message);
void tfe_list_errors(json_t *codes);
