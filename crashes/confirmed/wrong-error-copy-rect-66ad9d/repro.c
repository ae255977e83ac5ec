/* clEnqueueCopyBufferRect within one object with a slice pitch and an origin fails with CL_MEM_COPY_OVERLAP
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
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
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_mem b1 = clCreateBuffer(context, 0, 6, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    /* The fault shows here. */
    err = clEnqueueCopyBufferRect(q, b1, b1, (size_t[]){0, 0, 0}, (size_t[]){0, 3, 0}, (size_t[]){1, 1, 2}, 0,
        2, 0, 2, 0, NULL, NULL);
    if (err == CL_INVALID_VALUE) STOP(2, "clEnqueueCopyBufferRect gave CL_INVALID_VALUE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueCopyBufferRect");
    CHECK(clFinish(q));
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

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
