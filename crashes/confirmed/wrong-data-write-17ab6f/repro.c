/* clEnqueueFillBuffer with a flush gives wrong data when followed by clFinish and clEnqueueReadBuffer, in a
 * loop
 * Found by clfuzz on llvmpipe (LLVM 15.0.6, 256 bits) (rusticl, OpenCL 3.0).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void check(cl_int code, cl_int expected, const char *call);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 3000; this_round++) {
        cl_mem b1 = clCreateBuffer(context, 0, 1, NULL, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        cl_command_queue q1 = clCreateCommandQueue(context, device, 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        CHECK(clEnqueueFillBuffer(q, b1, &(cl_uchar){1}, 1, 0, 1, 0, NULL, NULL));
        CHECK(clFlush(q));
        CHECK(clFinish(q));
        cl_uchar *host1 = memset(valloc(1), 0xcd, 1);
        CHECK(clEnqueueReadBuffer(q1, b1, CL_TRUE, 0, 1, host1, 0, NULL, NULL));
        expect("the bytes of b1", host1, 0, 1, "\x01", 1);
        free(host1);
        CHECK(clFinish(q));
        CHECK(clFinish(q1));
        CHECK(clReleaseCommandQueue(q1));
        CHECK(clReleaseMemObject(b1));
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
