/* clEnqueueCommandBufferKHR fails with CL_INVALID_OPERATION after clFinish, in a loop
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR (-1140)
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
typedef void *command_buffer;
static command_buffer (*clCreateCommandBufferKHR)(cl_uint, const void *, const void *, const void *);
static cl_int (*clFinalizeCommandBufferKHR)(const void *);
static cl_int (*clEnqueueCommandBufferKHR)(cl_uint, const void *, const void *, cl_uint, const void *,
        const void *);
static cl_int (*clReleaseCommandBufferKHR)(const void *);
static void check(cl_int code, cl_int expected, const char *call);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 100000; this_round++) {
        command_buffer c1 = clCreateCommandBufferKHR(1, (cl_command_queue[]){q}, NULL, &err);
        check(err, CL_SUCCESS, "clCreateCommandBufferKHR");
        CHECK(clFinalizeCommandBufferKHR(c1));
        CHECK(clEnqueueCommandBufferKHR(0, NULL, c1, 0, NULL, NULL));
        cl_command_queue q1 = clCreateCommandQueue(context, device, 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        CHECK(clFinish(q));
        /* The fault shows here. */
        CHECK(clEnqueueCommandBufferKHR(0, NULL, c1, 0, NULL, NULL));
        CHECK(clFinish(q));
        CHECK(clFinish(q1));
        CHECK(clReleaseCommandBufferKHR(c1));
        CHECK(clReleaseCommandQueue(q1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INCOMPATIBLE_COMMAND_QUEUE_KHR || code == CL_INVALID_PROPERTY ||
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
    *(void **)&clCreateCommandBufferKHR = look_up(device, "clCreateCommandBufferKHR", "cl_khr_command_buffer",
        0x9000, 0x800000);
    *(void **)&clFinalizeCommandBufferKHR = look_up(device, "clFinalizeCommandBufferKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    *(void **)&clEnqueueCommandBufferKHR = look_up(device, "clEnqueueCommandBufferKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    *(void **)&clReleaseCommandBufferKHR = look_up(device, "clReleaseCommandBufferKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
