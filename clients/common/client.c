#include "common/client.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* Keeps progress and errors in order when both go to one pipe. */
__attribute__((constructor)) static void write_each_line_at_once(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
}

CURL *request_prepare(const struct request *request, struct curl_slist **headers)
{
    CURL *curl = curl_easy_init();
    *headers = NULL;
    for (const char *const *header = request->headers; header != NULL && *header != NULL; header++)
        *headers = curl_slist_append(*headers, *header);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, *headers);
    curl_easy_setopt(curl, CURLOPT_USERNAME, request->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, request->password);
    if (request->body != NULL)
        curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, request->body);
    if (request->aws_signing != NULL)
        curl_easy_setopt(curl, CURLOPT_AWS_SIGV4, request->aws_signing);
    if (request->ca_file != NULL)
        curl_easy_setopt(curl, CURLOPT_CAINFO, request->ca_file);
    return curl;
}

struct response request_send(const struct request *request)
{
    struct response response = {0};
    size_t length;
    FILE *body = open_memstream(&response.body, &length);
    struct curl_slist *headers;
    CURL *curl = request_prepare(request, &headers);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, body);
    char detail[CURL_ERROR_SIZE] = "";
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    CURLcode result = curl_easy_perform(curl);
    if (result == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
    else
        fputs(result == CURLE_PEER_FAILED_VERIFICATION ? detail : curl_easy_strerror(result), body);
    fclose(body);
    curl_easy_cleanup(curl);
    curl_slist_free_all(headers);
    return response;
}

const char *required_variable(const char *name)
{
    const char *value = getenv(name);
    if (value == NULL) {
        fprintf(stderr, "%s is not set; start this client with \"raceway run\"\n", name);
        exit(2);
    }
    return value;
}

char *format(const char *pattern, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, pattern);
    if (vasprintf(&text, pattern, arguments) < 0)
        abort();
    va_end(arguments);
    return text;
}

void sleep_ms(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}
