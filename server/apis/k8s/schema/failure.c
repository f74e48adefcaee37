#include "apis/k8s/schema/failure.h"

#include "base/value.h"

json_t *decoding_fail(struct decoding *decoding, int code, const char *reason, const char *format,
                      ...)
{
    if (decoding->failure != NULL)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    char *message = xvasprintf(format, arguments);
    va_end(arguments);
    decoding->failure = json_pack("{ss ss s{} ss so ss* si}", "kind", "Status", "apiVersion", "v1",
                                  "metadata", "status", "Failure", "message",
                                  value_from_bytes(message), "reason", reason, "code", code);
    free(message);
    return NULL;
}

void decoding_free(struct decoding *decoding)
{
    json_decref(decoding->failure);
    json_decref(decoding->warnings);
    decoding->failure = decoding->warnings = NULL;
}
