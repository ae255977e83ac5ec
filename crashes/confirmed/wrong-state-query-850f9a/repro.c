/* CL_CONTEXT_NUM_DEVICES is wrong after clCreateContext on a sub-device
 * Found by clfuzz on cpu-skylake-avx512-Intel(R) Xeon(R) Processor @ 2.00GHz (Portable Computing Language,
 * OpenCL 3.0 PoCL 7.1  Linux, Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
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
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    static cl_device_id d1[4096];
    static cl_uint d1_count;
    err = clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0, 0},
        4096, d1, &d1_count);
    if (err == CL_DEVICE_PARTITION_FAILED) STOP(2,
        "clCreateSubDevices gave CL_DEVICE_PARTITION_FAILED, as it may\n");
    check(err, CL_SUCCESS, "clCreateSubDevices");
    if (d1_count <= 1) STOP(2, "the device has too few compute units\n");
    cl_context x1 = clCreateContext(NULL, 2, (cl_device_id[]){d1[0], d1[1]}, NULL, NULL, &err);
    check(err, CL_SUCCESS, "clCreateContext");
    cl_command_queue x1_q = clCreateCommandQueue(x1, d1[0], 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    cl_uchar *host1 = memset(valloc(4), 0xcd, 4);
    CHECK(clGetContextInfo(x1, CL_CONTEXT_NUM_DEVICES, 4, host1, NULL));
    expect("CL_CONTEXT_NUM_DEVICES of context", host1, 0, 4, "\x02\x00\x00\x00", 4);
    CHECK(clFinish(x1_q));
    CHECK(clReleaseCommandQueue(x1_q));
    CHECK(clFinish(q));
    CHECK(clReleaseContext(x1));
    for (cl_uint part = 0; part < d1_count; part++) {
        CHECK(clReleaseDevice(d1[part]));
    }
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_DEVICE_PARTITION_FAILED || code == CL_INVALID_DEVICE_PARTITION_COUNT ||
        code == CL_INVALID_QUEUE_PROPERTIES || code == CL_INVALID_VALUE;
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
