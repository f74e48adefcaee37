#include "cli/supervisor/service.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/cli.h"

enum {
    START_TIMEOUT_SECONDS = 60,
    MAX_OUTPUT_KEPT = 4096,
};

static bool prepare(void *context)
{
    const struct side_service *service = context;
    for (const char *const *variable = service->program->variables; *variable != NULL; variable++)
        putenv(xstrdup(*variable));
    return dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
           dup2(service->write_end, STDOUT_FILENO) >= 0 &&
           dup2(service->write_end, STDERR_FILENO) >= 0;
}

/* A server that logs each request would stop once the pipe is full. */
static void on_output(evutil_socket_t descriptor, UNUSED short events, void *context)
{
    struct side_service *service = context;
    char bytes[MAX_OUTPUT_KEPT];
    ssize_t length = read(descriptor, bytes, sizeof(bytes));
    if (length == 0)
        event_del(service->output_ready);
    if (length <= 0 || service->listens)
        return;
    if (service->output.length > MAX_OUTPUT_KEPT)
        buffer_drop_front(&service->output, service->output.length - MAX_OUTPUT_KEPT);
    buffer_append(&service->output, bytes, (size_t)length);
}

static void on_timeout(UNUSED evutil_socket_t descriptor, UNUSED short events, void *context)
{
    ((struct side_service *)context)->is_late = true;
}

static char *find_origin(const struct side_service *service)
{
    const char *before = service->program->text_before_origin;
    const char *origin = text_after(strstr(buffer_text(&service->output), before), before);
    bool is_whole = text_after(origin, "http") != NULL && strchr(origin, '\n') != NULL;
    return is_whole ? xstrndup(origin, strcspn(origin, " \r\n")) : NULL;
}

static void explain_failure(struct side_service *service)
{
    const char *command = service->program->arguments[0];
    if (service->tree.exited && !service->tree.started) {
        complain("cannot start %s, which --upstream needs. Install it with %s, and put it on PATH",
                 command, service->program->how_to_install);
        return;
    }
    on_output(event_get_fd(service->output_ready), 0, service);
    struct buffer output = {0};
    text_add_printable(&output, buffer_text(&service->output), true);
    if (service->is_late)
        complain("%s did not start to listen within %d s. It printed:", command,
                 START_TIMEOUT_SECONDS);
    else
        complain("%s ended with status %d before it listened. It printed:", command,
                 service->tree.status);
    fputs(buffer_text(&output), stderr);
    buffer_free(&output);
}

char *side_service_start(struct side_service *service, const struct upstream_program *program,
                         struct event_base *base)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        complain("cannot make a pipe: %s", strerror(errno));
        return NULL;
    }
    *service = (struct side_service){
        .program = program,
        .tree.plan = {(char **)program->arguments, prepare, service},
        .write_end = ends[1],
        .output_ready =
            allocated(event_new(base, ends[0], EV_READ | EV_PERSIST, on_output, service)),
    };
    evutil_make_socket_nonblocking(ends[0]);
    event_add(service->output_ready, NULL);
    bool forked = process_tree_start(&service->tree, base);
    close(ends[1]);
    if (!forked)
        return NULL;

    struct event *timeout = allocated(evtimer_new(base, on_timeout, service));
    evtimer_add(timeout, &(struct timeval){START_TIMEOUT_SECONDS});
    char *origin;
    while ((origin = find_origin(service)) == NULL && !service->tree.exited && !service->is_late)
        event_base_loop(base, EVLOOP_ONCE);
    event_free(timeout);
    service->listens = origin != NULL;
    if (origin == NULL)
        explain_failure(service);
    return origin;
}

void side_service_stop(struct side_service *service)
{
    if (service->output_ready == NULL)
        return;
    process_tree_kill(&service->tree);
    int read_end = event_get_fd(service->output_ready);
    event_free(service->output_ready);
    close(read_end);
    buffer_free(&service->output);
    service->output_ready = NULL;
}
