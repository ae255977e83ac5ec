/* clEnqueueCopyBuffer within one object with an offset and a wait list gives wrong data when followed by
 * clSetUserEventStatus, on several threads, with POCL_DEVICES=basic
 * Found by clfuzz on cpu-haswell-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux, Release,
 * RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL -pthread && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})
#define AT_EDGE ((size_t)-1)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
/* Runs each body on a thread of its own. They leave the starting line together, so that their calls overlap. */
#define MOST_THREADS 8
typedef struct { void (*body)(void *); void *argument; int *absent; } runner;

static void *at_the_line(void *self) {
    runner *me = self;
    __atomic_sub_fetch(me->absent, 1, __ATOMIC_SEQ_CST);
    for (int spins = 0; __atomic_load_n(me->absent, __ATOMIC_SEQ_CST) > 0; spins++)
        if (spins > 2000) sched_yield(); /* there may be more threads than processors */
    me->body(me->argument);
    return NULL;
}

/* Returns 0 if a thread could not be started. */
static int together(int count, runner *runners) {
    pthread_t threads[MOST_THREADS];
    int absent = count, started = 0;
    for (; started < count; started++) {
        runners[started].absent = &absent;
        if (pthread_create(&threads[started], NULL, at_the_line, &runners[started])) break;
    }
    __atomic_sub_fetch(&absent, count - started, __ATOMIC_SEQ_CST);
    for (int i = 0; i < started; i++) pthread_join(threads[i], NULL);
    return started == count;
}

static void *argument(const void *value, size_t size);
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static cl_uchar *map_block(size_t size, size_t skew);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void expect_guard(const char *what, cl_uchar *guard);
static void set_up(int argc, char **argv);

static cl_mem b1;
static cl_event u1;
static cl_uchar *host1;
static cl_mem b2;
static cl_uchar *host2;

static void thread(void *unused) {
    (void)unused;
    CHECK(clSetUserEventStatus(u1, CL_COMPLETE));
}

static void thread_2(void *unused) {
    cl_int err;
    (void)unused;
    host1 = memcpy(map_block(1, 0), seeded(1), 1);
    b2 = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 1, host1, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    expect_guard("the bytes before host1", host1 - 64);
    expect_guard("the bytes after host1", host1 + 1);
    memset(host1, 0xcd, 1);
    host2 = memset(map_block(1, 0), 0xcd, 1);
    CHECK(clEnqueueReadBuffer(q, b2, CL_TRUE, 0, 1, host2, 0, NULL, NULL));
    expect("the bytes of b2", host2, 0, 1, "\x82", 1);
    expect_guard("the bytes before host2", host2 - 64);
    expect_guard("the bytes after host2", host2 + 1);
    memset(host2, 0xcd, 1);
}

int main(int argc, char **argv) {
    cl_int err;
    setenv("POCL_DEVICES", "basic", 1);
    set_up(argc, argv); /* makes `context` and the queue `q` */

    b1 = clCreateBuffer(context, 0, 2, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    u1 = clCreateUserEvent(context, &err);
    check(err, CL_SUCCESS, "clCreateUserEvent");
    CHECK(clEnqueueCopyBuffer(q, b1, b1, 0, 1, 1, 1, ARG(cl_event, u1), NULL));
    if (!together(2, (runner[]){{.body = thread}, {.body = thread_2}})) STOP(2, "no more threads\n");
    CHECK(clFinish(q));
    CHECK(clReleaseMemObject(b2));
    CHECK(clReleaseEvent(u1));
    CHECK(clReleaseMemObject(b1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static __thread cl_uchar scratch[1 << 20];
static __thread size_t scratch_used;

/* A copy that check() overwrites as soon as the call has returned. */
static void *argument(const void *value, size_t size) {
    cl_uchar *copy = scratch + scratch_used + -(size_t)(scratch + scratch_used) % 128;
    scratch_used = copy + size - scratch;
    return memcpy(copy, value, size);
}

static void check(cl_int code, cl_int expected, const char *call) {
    memset(scratch, 0xcd, scratch_used);
    scratch_used = 0;
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (code != expected) STOP(legal ? 2 : 1, "%s: expected %d, got %d\n", call, expected, code);
}

static cl_device_id pick_device(const char *wanted) {
    char name[1024] = "", platform[1024] = "", *text;
    long skip = strtol(wanted, &text, 10);
    cl_platform_id platforms[33] = {0};
    clGetPlatformIDs(32, platforms, NULL);
    for (cl_platform_id *p = platforms; *p; p++) {
        cl_device_id devices[65] = {0};
        clGetDeviceIDs(*p, CL_DEVICE_TYPE_ALL, 64, devices, NULL);
        clGetPlatformInfo(*p, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
        for (cl_device_id *d = devices; *d; d++) {
            clGetDeviceInfo(*d, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
            if (*text ? !strstr(name, wanted) && !strstr(platform, wanted) : skip-- != 0) continue;
            return printf("device: %s\n", name), fflush(stdout), *d;
        }
    }
    STOP(2, "no such device\n");
}

static const cl_uchar *seeded(int seed) { /* test data, which repeats after PERIOD bytes */
    static cl_uchar table[3 * PERIOD];
    for (cl_uint i = 0; !table[3 * PERIOD - 1]; i++) {
        cl_uint x = (i % PERIOD + 1) * 2654435761u;
        table[i] = 1 + ((x ^ x >> 15) * 2246822519u >> 16) % 255;
    }
    return table + seed * 7919 % PERIOD;
}

/* Memory between guard bytes, `skew` bytes into a page; or AT_EDGE, ending against a page that faults. */
static cl_uchar *map_block(size_t size, size_t skew) {
    size_t page = sysconf(_SC_PAGESIZE), after = skew == AT_EDGE ? 0 : 64;
    size_t start = page + (skew == AT_EDGE ? -size % page : skew);
    size_t end = (start + size + after + page - 1) / page * page;
    cl_uchar *pages = mmap(NULL, end + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) STOP(2, "out of host memory\n");
    mprotect(pages + end, page, PROT_NONE);
    *(size_t *)pages = end + page;
    memset(pages + start - 64, 0xa7, 64);
    memset(pages + start + size, 0xa7, after);
    return pages + start;
}

static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period) {
    const cl_uchar *expected = unit;
    size_t i = 0;
    while (i < size && seen[at + i] == expected[i % period]) i++;
    for (size_t j = i; j < size && j < i + 16; j++)
        printf("byte %zu: expected %02x, actual %02x\n", at + j, expected[j % period], seen[at + j]);
    if (i < size) STOP(1, "wrong: %s\n", what);
}

static void expect_guard(const char *what, cl_uchar *guard) {
    expect(what, guard, 0, 64, "\xa7", 1);
}

static void set_up(int argc, char **argv) {
    const char *given = getenv("GLIBC_TUNABLES");
    if (!given || !strstr(given, "perturb")) { /* start again, with freed heap memory overwritten and not cached */
        static char tunables[4096] = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0:";
        setenv("GLIBC_TUNABLES", strncat(tunables, given ? given : "", 4000), 1);
        execv("/proc/self/exe", argv);
    }
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
