/* clEnqueueMigrateMemINTEL on a shared USM allocation fails with CL_INVALID_VALUE
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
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
static void *(*clSharedMemAllocINTEL)(const void *, const void *, const void *, size_t, cl_uint, const void *);
static cl_int (*clEnqueueMigrateMemINTEL)(const void *, const void *, size_t, cl_ulong, cl_uint, const void *,
        const void *);
static cl_int (*clMemFreeINTEL)(const void *, const void *);
static void check(cl_int code, cl_int expected, const char *call);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_uchar *w1 = clSharedMemAllocINTEL(context, device, NULL, 1, 0, &err);
    check(err, CL_SUCCESS, "clSharedMemAllocINTEL");
    CHECK(clEnqueueMigrateMemINTEL(q, w1, 1, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    /* The fault shows here. */
    CHECK(clEnqueueMigrateMemINTEL(q, w1, 1, CL_MIGRATE_MEM_OBJECT_HOST, 0, NULL, NULL));
    CHECK(clFinish(q));
    CHECK(clMemFreeINTEL(context, w1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INVALID_OPERATION;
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

/* A function's parameters depend on the version of its extension. */
static void *look_up(cl_device_id d, const char *function, const char *extension, cl_uint least, cl_uint beyond) {
    static struct { cl_uint version; char name[64]; } e[512];
    cl_platform_id p = NULL;
    clGetDeviceInfo(d, CL_DEVICE_PLATFORM, sizeof p, &p, NULL);
    clGetDeviceInfo(d, 0x1060 /* CL_DEVICE_EXTENSIONS_WITH_VERSION */, sizeof e, e, NULL);
    for (int i = 0; i < 512; i++)
        if (!strcmp(e[i].name, extension) && least <= e[i].version && e[i].version < beyond)
            return clGetExtensionFunctionAddressForPlatform(p, function);
    STOP(2, "this takes %s, of a version from %#x to below %#x\n", extension, least, beyond);
}


static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    *(void **)&clSharedMemAllocINTEL = look_up(device, "clSharedMemAllocINTEL",
        "cl_intel_unified_shared_memory", 0x400000, 0x800000);
    *(void **)&clEnqueueMigrateMemINTEL = look_up(device, "clEnqueueMigrateMemINTEL",
        "cl_intel_unified_shared_memory", 0x400000, 0x800000);
    *(void **)&clMemFreeINTEL = look_up(device, "clMemFreeINTEL", "cl_intel_unified_shared_memory", 0x400000,
        0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
