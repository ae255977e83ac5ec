/* CL_MEM_ASSOCIATED_MEMOBJECT is wrong for a buffer on SVM
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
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
static void expect_pointer(const char *what, void *actual, void *expected);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_uchar *v1 = clSVMAlloc(context, CL_MEM_READ_WRITE, 1, 0);
    if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
    cl_mem b1 = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 1, v1, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_uchar *host1 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetMemObjectInfo(b1, CL_MEM_ASSOCIATED_MEMOBJECT, 8, host1, NULL));
    expect_pointer("CL_MEM_ASSOCIATED_MEMOBJECT of b1", *(void **)host1, NULL);
    CHECK(clFinish(q));
    CHECK(clReleaseMemObject(b1));
    clSVMFree(context, v1);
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
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 2.0") < 0) STOP(2, "this takes OpenCL 2.0\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
