/* clEnqueueNDRangeKernel with a wait list gives wrong data after clBuildProgram of a kernel when followed by
 * clSetUserEventStatus, on several threads, with POCL_DEVICES=basic, in a loop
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
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521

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
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static const cl_uchar *seeded(int seed);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

static const char *source1 =
    "\n"
    "kernel void test(void) {\n"
    "}\n";

static cl_program k1_program;
static cl_kernel k1;
static cl_event u1;
static cl_uchar *host1;
static cl_mem b1;
static cl_uchar *host2;

static void thread(void *unused) {
    (void)unused;
    CHECK(clSetUserEventStatus(u1, CL_COMPLETE));
}

static void thread_2(void *unused) {
    cl_int err;
    (void)unused;
    host1 = memcpy(valloc(1), seeded(1), 1);
    b1 = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 1, host1, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    free(host1);
    host2 = memset(valloc(1), 0xcd, 1);
    CHECK(clEnqueueReadBuffer(q, b1, CL_TRUE, 0, 1, host2, 0, NULL, NULL));
    expect("the bytes of b1", host2, 0, 1, "\x82", 1);
    free(host2);
}

int main(int argc, char **argv) {
    cl_int err;
    setenv("POCL_DEVICES", "basic", 1);
    set_up(argc, argv); /* makes `context` and the queue `q` */

    k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    for (this_round = 0; this_round < 1000; this_round++) {
        k1 = clCreateKernel(k1_program, "test", &err);
        check(err, CL_SUCCESS, "clCreateKernel");
        u1 = clCreateUserEvent(context, &err);
        check(err, CL_SUCCESS, "clCreateUserEvent");
        CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 1, (cl_event[]){u1}, NULL));
        if (!together(2, (runner[]){{.body = thread}, {.body = thread_2}})) STOP(2, "no more threads\n");
        CHECK(clFinish(q));
        CHECK(clReleaseMemObject(b1));
        CHECK(clReleaseEvent(u1));
        CHECK(clReleaseKernel(k1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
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

static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code) {
    static char log[1 << 18];
    if (code && !clGetProgramBuildInfo(program, built_for, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL))
        printf("build log:\n%s\n", log);
    return code;
}

static const cl_uchar *seeded(int seed) { /* test data, which repeats after PERIOD bytes */
    static cl_uchar table[3 * PERIOD];
    for (cl_uint i = 0; !table[3 * PERIOD - 1]; i++) {
        cl_uint x = (i % PERIOD + 1) * 2654435761u;
        table[i] = 1 + ((x ^ x >> 15) * 2246822519u >> 16) % 255;
    }
    return table + seed * 7919 % PERIOD;
}

static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period) {
    const cl_uchar *expected = unit;
    size_t i = 0;
    while (i < size && seen[at + i] == expected[i % period]) i++;
    for (size_t j = i; j < size && j < i + 16; j++)
        printf("byte %zu: expected %02x, actual %02x\n", at + j, expected[j % period], seen[at + j]);
    if (i < size) STOP(1, "wrong: %s\n", what);
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
