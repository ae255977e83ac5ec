/* The size given for CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES is wrong
 * Found by clfuzz on pthread-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.0-rc2  Linux, Release,
 * RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static void check(cl_int code, cl_int expected, const char *call);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_uchar *host1 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetDeviceInfo(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0, NULL, (size_t *)host1));
    expect("the size given for CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES of device", host1, 0, 8,
        "\x08\x00\x00\x00\x00\x00\x00\x00", 8);
    cl_uchar *host2 = memset(valloc(8), 0xcd, 8);
    cl_uchar *host3 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetDeviceInfo(device, CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 8, host2, (size_t *)host3));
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
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 3.0") < 0) STOP(2, "this takes OpenCL 3.0\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
