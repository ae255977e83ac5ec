/* The faults, and the trigger value T that PLANTED_SEED draws for each. */
#include "planted.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t low, high; /* of T; both 0 where there is none */
} faults[FAULT_COUNT] = {
    /* clEnqueueFillBuffer segfaults at an offset >= T. */
    [CRASH] = {"crash", 100, 2000},
    /* clEnqueueCopyBuffer of a size >= T never returns. */
    [HANG] = {"hang", 100, 2000},
    /* The same, but it keeps a processor busy. */
    [SPIN] = {"spin", 100, 2000},
    /* clEnqueueWriteBuffer at an offset >= T leaves out its last byte. */
    [WRONG_DATA] = {"wrong-data", 100, 2000},
    /* clCreateSubBuffer of a size >= T returns CL_INVALID_VALUE. */
    [WRONG_ERROR] = {"wrong-error", 100, 2000},
    /* clEnqueueMigrateMemObjects aborts one call in 10, whatever the seed. */
    [FLAKY] = {"flaky", 0, 0},
    /* The T-th clRetainMemObject of a process segfaults. */
    [LATE] = {"late", 2000, 5000},
    /* clEnqueueCopyBufferRect segfaults after any clEnqueueWriteBufferRect of a depth >= T. */
    [HISTORY] = {"history", 5, 8},
    /* The last quarter of a clEnqueueWriteBuffer of T to 1.25 T bytes turns to zeros when a kernel
       next uses the buffer. */
    [SIZE_WINDOW] = {"size-window", 20 * MIB, 200 * MIB},
    /* The same for any write of at least 1 MiB, once T buffers of at least 1 MiB were released. */
    [EARLIER_ALLOCATIONS] = {"earlier-allocations", 3, 8},
    /* The last release of a sub-buffer scrambles its range of the live parent, if a kernel wrote
       the parent and the host has not read or mapped it since. */
    [SUB_RELEASE] = {"sub-release", 0, 0},
    /* A struct of at least T bytes, passed by value to a kernel that declares a private array, has
       its first byte flipped. */
    [STRUCT_ARG] = {"struct-arg", 12, 48},
    /* A global offset >= T in dimension "offset-dimension" (0 to 2) is lowered by one. */
    [OFFSET] = {"offset", 2, 40},
    /* Legal: a buffer with no host pointer that takes the live bytes past T is created, but using
       it gives CL_MEM_OBJECT_ALLOCATION_FAILURE until they are back within T. */
    [DEFERRED_ALLOCATION] = {"deferred-allocation", 64 * MIB, 256 * MIB},
    /* clEnqueueFillBuffer ignores its wait list. */
    [ORDERING] = {"ordering", 0, 0},
    /* clEnqueueWriteImage with origin[1] >= T writes at origin[1] - 1. */
    [IMAGE] = {"image", 2, 6},
    /* clEnqueueSVMMemFill of a size >= T and several patterns leaves out the last. */
    [SVM] = {"svm", 100, 2000},
    /* CL_MEM_OFFSET of a sub-buffer with an origin >= T is 0. */
    [INFO] = {"info", 256, 2048},
    /* A sub-buffer's destructor callback runs twice. */
    [CALLBACK] = {"callback", 0, 0},
    /* clEnqueueReadBufferRect leaks T bytes. */
    [LEAK] = {"leak", 64, 512},
    /* clEnqueueFillBuffer copies a pattern of 16 bytes or more into a block one byte too small. */
    [HEAP] = {"heap", 0, 0},
    /* clEnqueueReadBuffer succeeds, reading nothing, when offset + size wraps. */
    [INVALID] = {"invalid", 0, 0},
    /* Segfault once a buffer has undergone six different calls in a row. They are the digits of T,
       zero-padded to six, read from the left as values of `enum use`. */
    [SIX_STEPS] = {"six-steps", 0, 999999},
    /* There is no platform. */
    [NO_LOAD] = {"no-load", 0, 0},
    /* clCreateBuffer prints 64 KiB to standard error. */
    [STDERR_FLOOD] = {"stderr-flood", 0, 0},
    /* clCreateBuffer segfaults. */
    [ALWAYS_CRASH] = {"always-crash", 0, 0},
    /* The T-th clCreateBuffer of a process creates the file PLANTED_STATE and aborts. While that
       exists, clEnqueueReadBuffer returns CL_OUT_OF_RESOURCES in every process. */
    [DYING] = {"dying", 500, 1000},
    /* clDeviceMemAllocINTEL of a size >= T with an alignment returns CL_INVALID_VALUE. */
    [USM_ALLOCATION] = {"usm-allocation", 100, 2000},
    /* clEnqueueMemcpyINTEL of T to 1.25 T bytes leaves out the last: from the host, to it, or between allocations. */
    [USM_WRITE] = {"usm-write", 100, 200},
    [USM_READ] = {"usm-read", 300, 400},
    [USM_COPY] = {"usm-copy", 100, 200},
    /* clEnqueueMemFillINTEL of a size >= T and several patterns leaves out the last. */
    [USM_FILL] = {"usm-fill", 100, 2000},
    /* clEnqueueMemFillINTEL leaves the host's own view of shared memory wrong, from clFinish to the next command. */
    [USM_TOUCH] = {"usm-touch", 0, 0},
    /* clEnqueueMigrateMemINTEL of a size >= T aborts. */
    [USM_MIGRATE] = {"usm-migrate", 100, 2000},
    /* clSetKernelExecInfo refuses indirect access to shared allocations. */
    [USM_INDIRECT] = {"usm-indirect", 0, 0},
    /* It aborts on a list of device addresses. */
    [ADDRESS_DECLARE] = {"address-declare", 0, 0},
    /* clCreateCommandBufferKHR refuses flags for a queue that profiles. */
    [COMMAND_BUFFER] = {"command-buffer", 0, 0},
    /* clFinalizeCommandBufferKHR aborts if the command buffer that was made last is for an out-of-order queue. */
    [FINALIZE] = {"finalize", 0, 0},
    /* clSetProgramSpecializationConstant does nothing with 8 bytes. */
    [SPECIALIZATION] = {"specialization", 0, 0},
    /* clCreateSubBuffer aborts if another thread is inside it. */
    [OVERLAP] = {"overlap", 0, 0},
    /* The same, and the call sleeps, so that threads meet in it however busy the machine is. */
    [SLOW_OVERLAP] = {"slow-overlap", 0, 0},
    /* clCreateSubDevices refuses two counts. */
    [PARTITION] = {"partition", 0, 0},
    /* clCreateUserEvent aborts in a context of two devices. */
    [TWO_DEVICES] = {"two-devices", 0, 0},
    /* clEnqueueMigrateMemObjects fails in a context that was not the last to be made, while that one lives. */
    [EARLIER_CONTEXT] = {"earlier-context", 0, 0},
};

bool planted[FAULT_COUNT];
size_t trigger[FAULT_COUNT];
unsigned offset_dimension;

/* A hash, so that neighbouring seeds, and the faults of one seed, are unrelated. */
static uint64_t draw(uint64_t seed, const char *name)
{
    uint64_t state = seed;
    for (; *name; name++) {
        state = (state + (unsigned char)*name) * 0x9e3779b97f4a7c15u;
        state ^= state >> 29;
    }
    return state;
}

/* No call repeats, so a broken sequence can only start again from its first step. */
static size_t draw_steps(uint64_t bits)
{
    char unused[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    size_t digits = 0;
    for (unsigned left = 10; left > 4; left--) {
        digits = digits * 10 + unused[bits % left];
        unused[bits % left] = unused[left - 1];
        bits /= left;
    }
    return digits;
}

static int find_fault(const char *name, size_t length)
{
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if (strlen(faults[fault].name) == length && !strncmp(faults[fault].name, name, length))
            return fault;
    return -1;
}

/* T, or -1 if `name` has none. */
EXPORT int64_t planted_trigger(const char *name, uint64_t seed)
{
    uint64_t bits = draw(seed, name);
    if (!strcmp(name, "offset-dimension"))
        return bits % 3;
    int fault = find_fault(name, strlen(name));
    if (fault < 0 || !faults[fault].high)
        return -1;
    if (fault == SIX_STEPS)
        return draw_steps(bits);
    return faults[fault].low + bits % (faults[fault].high - faults[fault].low + 1);
}

bool fires(enum fault fault, bool condition)
{
    return planted[fault] && condition && fprintf(stderr, "planted: %s fires\n", faults[fault].name);
}

bool read_settings(void)
{
    const char *text = getenv("PLANTED_SEED");
    uint64_t seed = text ? strtoull(text, NULL, 10) : 0;
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        trigger[fault] = planted_trigger(faults[fault].name, seed);
    offset_dimension = planted_trigger("offset-dimension", seed);

    for (const char *name = getenv("PLANTED_FAULT"); name && *name; name += strspn(name, ",")) {
        int length = strcspn(name, ",");
        int fault = find_fault(name, length);
        if (fault < 0) {
            fprintf(stderr, "planted: unknown fault '%.*s' in PLANTED_FAULT\n", length, name);
            return false;
        }
        planted[fault] = true;
        name += length;
    }
    return true;
}
