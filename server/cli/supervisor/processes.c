#include "cli/supervisor/processes.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/buffer.h"
#include "cli/files.h"

enum { MAX_PROC_FILE = 64 << 20 };

/* With signals blocked, so that none reaches the event loop's handlers in the new process. */
pid_t child_fork(void)
{
    static const int changed[] = {SIGINT, SIGTERM, SIGQUIT, SIGCHLD, SIGPIPE};
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    pid_t pid = fork();
    for (size_t i = 0; pid == 0 && i < COUNT(changed); i++)
        signal(changed[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return pid;
}

/* Each thread has children of its own. */
static void add_children(struct buffer *found, pid_t parent)
{
    char pattern[48];
    snprintf(pattern, sizeof(pattern), "/proc/%d/task/*/children", parent);
    glob_t paths = {0};
    struct buffer text = {0};
    glob(pattern, GLOB_NOSORT, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++)
        file_read(paths.gl_pathv[i], MAX_PROC_FILE, &text);
    char *rest = (char *)buffer_text(&text);
    for (pid_t child; (child = (pid_t)strtol(rest, &rest, 10)) > 0;)
        buffer_append(found, &child, sizeof(child));
    buffer_free(&text);
    globfree(&paths);
}

pid_t *processes_below(pid_t ancestor)
{
    struct buffer found = {0};
    add_children(&found, ancestor);
    for (size_t i = 0; i < found.length / sizeof(pid_t); i++)
        add_children(&found, ((pid_t *)found.data)[i]);
    buffer_append(&found, &(pid_t){0}, sizeof(pid_t));
    return (pid_t *)buffer_take(&found);
}

uint64_t process_status_number(pid_t pid, const char *name, int base)
{
    char path[32], label[48];
    snprintf(path, sizeof(path), "/proc/%d/status", pid);
    snprintf(label, sizeof(label), "\n%s:", name);
    struct buffer text = {0};
    file_read(path, MAX_PROC_FILE, &text);
    const char *found = strstr(buffer_text(&text), label);
    uint64_t number = found != NULL ? strtoull(found + strlen(label), NULL, base) : 0;
    buffer_free(&text);
    return number;
}
