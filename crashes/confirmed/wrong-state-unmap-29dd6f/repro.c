/* The buffer's callback never runs after clEnqueueMapBuffer, clEnqueueUnmapMemObject and clEnqueueMapBuffer
 * on a buffer with CL_MEM_READ_ONLY and CL_MEM_USE_HOST_PTR, in a loop
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static void *set_aside(void *block, void **kept, size_t rounds);
static void CL_CALLBACK count_destructor(cl_mem memory, void *calls);
static void await_callback(volatile int *calls);
static void expect_calls(const char *what, volatile int *calls, int expected);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 1000; this_round++) {
        cl_uchar *host1 = memcpy((cl_uchar *)valloc(8192 + 1) + 1, seeded(1), 8192);
        cl_mem b1 = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, 8192, host1, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        static int b1_calls;
        b1_calls = 0;
        CHECK(clSetMemObjectDestructorCallback(b1, count_destructor, &b1_calls));
        cl_uchar *m1 = clEnqueueMapBuffer(q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clEnqueueMapBuffer");
        cl_command_queue q1 = clCreateCommandQueue(context, device, 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        CHECK(clEnqueueUnmapMemObject(q1, b1, m1, 0, NULL, NULL));
        cl_uchar *m2 = clEnqueueMapBuffer(q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clEnqueueMapBuffer");
        CHECK(clEnqueueUnmapMemObject(q, b1, m2, 0, NULL, NULL));
        cl_uchar *m3 = clEnqueueMapBuffer(q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clEnqueueMapBuffer");
        CHECK(clFinish(q));
        CHECK(clFinish(q1));
        CHECK(clEnqueueUnmapMemObject(q, b1, m3, 0, NULL, NULL));
        CHECK(clFinish(q));
        CHECK(clReleaseCommandQueue(q1));
        CHECK(clReleaseMemObject(b1));
        await_callback(&b1_calls);
        expect_calls("the calls of the callback on the buffer b1", &b1_calls, 1);
        static void *host1_kept[64];
        free(set_aside(host1 - 1, host1_kept, 64));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INVALID_QUEUE_PROPERTIES;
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

/* The driver may not be done with a block yet: keep it for some rounds. Returns the oldest one kept. */
static void *set_aside(void *block, void **kept, size_t rounds) {
    void *oldest = kept[0];
    memmove(kept, kept + 1, (rounds - 1) * sizeof *kept);
    kept[rounds - 1] = block;
    return oldest;
}

static void CL_CALLBACK count_destructor(cl_mem memory, void *calls) {
    (void)memory;
    ++*(volatile int *)calls;
}

static int called_within(volatile int *calls, long microseconds) {
    for (long nap = 10; !*calls && microseconds > 0; microseconds -= nap, nap = nap < 5000 ? 2 * nap : nap)
        usleep(nap);
    return *calls;
}

/* A callback has no deadline, so it is missing only once nothing is left that could hold it up. */
static void await_callback(volatile int *calls) {
    cl_int err;
    if (called_within(calls, 600000)) return;
    CHECK(clReleaseCommandQueue(q));
    if (!called_within(calls, 300000)) {
        CHECK(clReleaseContext(context));
        called_within(calls, 3000000);
        context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    }
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}

static void expect_calls(const char *what, volatile int *calls, int expected) {
    if (*calls != expected) STOP(1, "%s: expected %d, actual %d\n", what, expected, *calls);
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
