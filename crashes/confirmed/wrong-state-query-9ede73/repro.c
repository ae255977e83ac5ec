/* CL_EVENT_COMMAND_TYPE is wrong after clEnqueueWriteImage on a 1D buffer image
 * Found by clfuzz on pthread-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.0-rc2  Linux, Release,
 * RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_mem b1 = clCreateBuffer(context, 0, 4, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_mem i1 = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 1, .buffer = b1}, NULL,
        &err);
    check(err, CL_SUCCESS, "clCreateImage");
    cl_uchar *host1 = memcpy(valloc(4), seeded(1), 4);
    cl_event e1 = NULL;
    CHECK(clEnqueueWriteImage(q, i1, CL_TRUE, (size_t[]){0, 0, 0}, (size_t[]){1, 1, 1}, 0, 0, host1, 0, NULL,
        &e1));
    cl_uchar *host2 = memset(valloc(4), 0xcd, 4);
    CHECK(clGetEventInfo(e1, CL_EVENT_COMMAND_TYPE, 4, host2, NULL));
    expect("CL_EVENT_COMMAND_TYPE of e1", host2, 0, 4, "\xf7\x11\x00\x00", 4);
    CHECK(clFinish(q));
    CHECK(clReleaseEvent(e1));
    CHECK(clReleaseMemObject(i1));
    CHECK(clReleaseMemObject(b1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_SIZE;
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
