/* CL_MEM_HOST_PTR is wrong for a sub-buffer
 * Found by clfuzz on Oclgrind Simulator (Oclgrind, OpenCL 1.2 (Oclgrind 21.10)).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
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
static void expect_pointer(const char *what, void *actual, void *expected);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_mem b1 = clCreateBuffer(context, 0, 129, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_mem s1 = clCreateSubBuffer(b1, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 1}, &err);
    check(err, CL_SUCCESS, "clCreateSubBuffer");
    cl_uchar *host1 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetMemObjectInfo(s1, CL_MEM_HOST_PTR, 8, host1, NULL));
    expect_pointer("CL_MEM_HOST_PTR of s1", *(void **)host1, NULL);
    CHECK(clFinish(q));
    CHECK(clReleaseMemObject(s1));
    CHECK(clReleaseMemObject(b1));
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

static void expect_pointer(const char *what, void *actual, void *expected) {
    if (actual != expected) STOP(1, "%s: expected %p, actual %p\n", what, expected, actual);
}

static void set_up(int argc, char **argv) {
    cl_int err, align_bits = 8;
    device = pick_device(argc > 1 ? argv[1] : "0");
    clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof align_bits, &align_bits, NULL);
    if (align_bits / 8 > 128) STOP(2, "the sub-buffers are not aligned for this device\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
