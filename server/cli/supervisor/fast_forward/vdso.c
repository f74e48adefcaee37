#include "cli/supervisor/fast_forward/vdso.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include "cli/files.h"

/* As a third argument, this lets clock_gettime pass the filter, and read the real clock. */
#define REAL_CLOCK_MARK 0x52574159

/* No kernel has this clock; only the tracer answers for it. */
enum { TRACER_CLOCK = 0x52574159 };

#define QUOTED(text) #text
#define EXPANDED(macro) QUOTED(macro)

#ifdef __x86_64__

extern const char vdso_stub[], vdso_stub_gettimeofday[], vdso_stub_time[], vdso_stub_skipped_ns[],
    vdso_stub_end[];

/* This is data to Raceway. It is copied to the end of the vDSO's last page, where there are at most
 * section headers. The clocks that it leaves alone are those of clock_id_jumps. */
// clang-format off
__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "vdso_stub:\n"
        "    mov $" EXPANDED(REAL_CLOCK_MARK) ", %edx\n"
        "    mov $" EXPANDED(SYS_clock_gettime) ", %eax\n"
        "    syscall\n"
        "    test %eax, %eax\n"
        "    jnz 2f\n"
        "    cmp $11, %edi\n"
        "    ja 2f\n"
        "    and $~1, %edi\n"
        "    cmp $2, %edi\n"
        "    je 2f\n"
        "    mov vdso_stub_skipped_ns(%rip), %rax\n"
        "    add 8(%rsi), %rax\n"
        "    xor %edx, %edx\n"
        "    mov $1000000000, %ecx\n"
        "    div %rcx\n"
        "    add %rax, (%rsi)\n"
        "    mov %rdx, 8(%rsi)\n"
        "    xor %eax, %eax\n"
        "2:  xor %edx, %edx\n"
        "    ret\n"
        "vdso_stub_gettimeofday:\n"
        "    test %rsi, %rsi\n"
        "    jz 1f\n"
        "    movq $0, (%rsi)\n"
        "1:  mov %rdi, %rsi\n"
        "    test %rsi, %rsi\n"
        "    jz 2f\n"
        "    xor %edi, %edi\n"
        "    call vdso_stub\n"
        "    mov 8(%rsi), %rax\n"
        "    mov $1000, %ecx\n"
        "    div %rcx\n"
        "    mov %rax, 8(%rsi)\n"
        "2:  xor %eax, %eax\n"
        "    ret\n"
        "vdso_stub_time:\n"
        "    mov %rdi, %r8\n"
        "    sub $16, %rsp\n"
        "    mov %rsp, %rsi\n"
        "    xor %edi, %edi\n"
        "    call vdso_stub\n"
        "    pop %rax\n"
        "    pop %rcx\n"
        "    test %r8, %r8\n"
        "    jz 2f\n"
        "    mov %rax, (%r8)\n"
        "2:  ret\n"
        ".balign 8\n"
        "vdso_stub_skipped_ns: .quad 0\n"
        "vdso_stub_end:\n"
        ".popsection");
// clang-format on

#else

static const char vdso_stub[1], vdso_stub_gettimeofday[1], vdso_stub_time[1],
    vdso_stub_skipped_ns[1], vdso_stub_end[1];

#endif

/* Every 64-bit process has the same vDSO, so offsets are taken from Raceway's own. */
static struct {
    const char *name, *replacement;
    uint64_t offset;
} functions[] = {
    {"__vdso_clock_gettime", vdso_stub},
    {"__vdso_gettimeofday", vdso_stub_gettimeofday},
    {"__vdso_time", vdso_stub_time},
};

static uint64_t mapped_size;

static uint64_t offset_of(const char *part_of_stub)
{
    return mapped_size - ((uintptr_t)vdso_stub_end - (uintptr_t)part_of_stub);
}

const char *vdso_obstacle(void)
{
#ifndef __x86_64__
    return "it works only on x86-64 processors";
#endif
    void *library = dlopen("linux-vdso.so.1", RTLD_LAZY | RTLD_NOLOAD);
    for (size_t i = 0; i < COUNT(functions); i++) {
        const char *function = library != NULL ? dlsym(library, functions[i].name) : NULL;
        Dl_info found;
        if (function == NULL || dladdr(function, &found) == 0)
            return "this system has no vDSO, through which programs read the time";
        const Elf64_Ehdr *header = found.dli_fbase;
        functions[i].offset = (uint64_t)(function - (const char *)header);
        mapped_size = roundup(header->e_shoff + header->e_shnum * sizeof(Elf64_Shdr),
                              (uint64_t)getpagesize());
    }
    return NULL;
}

/* 0 unless it is a 64-bit process. */
static uint64_t find_vdso(const struct traced_process *process)
{
    char path[PROC_PATH_SIZE];
    snprintf(path, sizeof(path), "/proc/%d/auxv", process->id);
    struct buffer vector = {0};
    file_read(path, 4096, &vector);
    const Elf64_auxv_t *entries = (const Elf64_auxv_t *)vector.data;
    uint64_t address = 0;
    for (size_t i = 0; i < vector.length / sizeof(*entries); i++)
        if (entries[i].a_type == AT_SYSINFO_EHDR)
            address = entries[i].a_un.a_val;
    buffer_free(&vector);
    return address;
}

void vdso_update(const struct traced_process *process)
{
    int64_t skipped_ns = process->tracer->skipped_us * 1000;
    if (process->vdso != 0)
        tracee_write(process, process->vdso + offset_of(vdso_stub_skipped_ns), &skipped_ns,
                     sizeof(skipped_ns));
}

void vdso_replace(struct traced_process *process)
{
    process->vdso = find_vdso(process);
    if (process->vdso == 0 ||
        !tracee_write(process, process->vdso + offset_of(vdso_stub), vdso_stub,
                      offset_of(vdso_stub_skipped_ns) - offset_of(vdso_stub))) {
        process->vdso = 0;
        return;
    }
    vdso_update(process);
    for (size_t i = 0; i < COUNT(functions); i++) {
        struct __attribute__((packed)) {
            uint8_t opcode;
            int32_t distance;
        } jump = {0xe9};
        jump.distance =
            (int32_t)(offset_of(functions[i].replacement) - functions[i].offset - sizeof(jump));
        tracee_write(process, process->vdso + functions[i].offset, &jump, sizeof(jump));
    }
}

int vdso_add_rules(scmp_filter_ctx rules)
{
    return seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(clock_gettime), 1,
                            SCMP_A2(SCMP_CMP_NE, REAL_CLOCK_MARK)) |
           seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(gettimeofday), 0) |
           seccomp_rule_add(rules, TRACE_ACTION, SCMP_SYS(time), 0);
}

/* The result of the call, or -1 to leave it to the kernel. */
static long read_clock(const struct traced_process *process, const struct system_call *call)
{
    const uint64_t *args = call->args;
    if (call->number == SCMP_SYS(clock_gettime)) {
        clockid_t clock = (clockid_t)args[0];
        struct timespec now;
        if (clock == TRACER_CLOCK)
            return 0;
        if (!clock_id_jumps(clock) || clock_gettime(clock, &now) != 0)
            return -1;
        /* To the nanosecond, so that it is never behind what the vDSO has shown. */
        lldiv_t sum = lldiv(now.tv_nsec + process->tracer->skipped_us * 1000, FORMAT_TIMESPEC);
        now = (struct timespec){now.tv_sec + sum.quot, sum.rem};
        return tracee_write(process, args[1], &now, sizeof(now)) ? 0 : -1;
    }
    int64_t now_us = tracer_clock_us(process->tracer, CLOCK_REALTIME);
    int64_t seconds = now_us / MICROSECONDS;
    if (call->number == SCMP_SYS(time))
        return args[0] == 0 || tracee_write(process, args[0], &seconds, sizeof(seconds)) ? seconds
                                                                                         : -1;
    tracee_write(process, args[1], &(struct timezone){0}, sizeof(struct timezone));
    return tracee_write_time(process, args[0], FORMAT_TIMEVAL, now_us) ? 0 : -1;
}

bool vdso_enter(struct traced_thread *thread, struct system_call *call)
{
    if (call->number != SCMP_SYS(clock_gettime) && call->number != SCMP_SYS(gettimeofday) &&
        call->number != SCMP_SYS(time))
        return false;
    long result = read_clock(thread->process, call);
    if (result >= 0)
        tracee_answer(call, result);
    return true;
}

bool vdso_is_replaced(void)
{
    return syscall(SYS_clock_gettime, TRACER_CLOCK, NULL, 0) == 0;
}
