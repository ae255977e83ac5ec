/* clEnqueueMapBuffer with an offset segfaults in a thread of the program after clEnqueueMapBuffer with an
 * offset and clEnqueueUnmapMemObject, on several threads, in a loop
 * Found by clfuzz on cpu-skylake-avx512-Intel(R) Xeon(R) Processor @ 2.00GHz (Portable Computing Language,
 * OpenCL 3.0 PoCL 7.1  Linux, Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL -pthread && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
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

static void check(cl_int code, cl_int expected, const char *call);
static void touch(const volatile cl_uchar *memory, size_t size);
static void set_up(int argc, char **argv);

static cl_mem b1;
static cl_uchar *m1;
static cl_uchar *m2;

static void thread(void *unused) {
    cl_int err;
    (void)unused;
    m1 = clEnqueueMapBuffer(q, b1, CL_TRUE, CL_MAP_READ, 1, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    touch(m1, 1);
    CHECK(clEnqueueUnmapMemObject(q, b1, m1, 0, NULL, NULL));
}

static void thread_2(void *unused) {
    cl_int err;
    (void)unused;
    m2 = clEnqueueMapBuffer(q, b1, CL_TRUE, CL_MAP_READ, 1, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    touch(m2, 1);
}

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 1000; this_round++) {
        b1 = clCreateBuffer(context, 0, 2, NULL, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        if (!together(2, (runner[]){{.body = thread}, {.body = thread_2}})) STOP(2, "no more threads\n");
        CHECK(clFinish(q));
        CHECK(clEnqueueUnmapMemObject(q, b1, m2, 0, NULL, NULL));
        CHECK(clFinish(q));
        CHECK(clReleaseMemObject(b1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE;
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

static void touch(const volatile cl_uchar *memory, size_t size) {
    for (size_t i = 0; i < size; i++) (void)memory[i];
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
