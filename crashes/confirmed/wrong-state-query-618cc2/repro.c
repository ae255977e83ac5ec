/* The size given for CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR is wrong for a command buffer with
 * CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR
 * Found by clfuzz on pthread-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.1+debian
 * Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR 0x1
#define CL_COMMAND_BUFFER_FLAGS_KHR 0x1293
#define CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR 0x1298
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR (-1140)
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
typedef void *command_buffer;
static command_buffer (*clCreateCommandBufferKHR)(cl_uint, const void *, const void *, const void *);
static cl_int (*clGetCommandBufferInfoKHR)(const void *, cl_uint, size_t, const void *, const void *);
static cl_int (*clReleaseCommandBufferKHR)(const void *);
static void check(cl_int code, cl_int expected, const char *call);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    command_buffer c1 = clCreateCommandBufferKHR(1, (cl_command_queue[]){q},
        (cl_ulong[]){CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR, 0}, &err);
    check(err, CL_SUCCESS, "clCreateCommandBufferKHR");
    cl_uchar *host1 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetCommandBufferInfoKHR(c1, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, 0, NULL, (size_t *)host1));
    expect("the size given for CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR of c1", host1, 0, 8,
        "\x18\x00\x00\x00\x00\x00\x00\x00", 8);
    cl_uchar *host2 = memset(valloc(24), 0xcd, 24);
    cl_uchar *host3 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetCommandBufferInfoKHR(c1, CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR, 24, host2, (size_t *)host3));
    CHECK(clFinish(q));
    CHECK(clReleaseCommandBufferKHR(c1));
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INCOMPATIBLE_COMMAND_QUEUE_KHR || code == CL_INVALID_PROPERTY;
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
    *(void **)&clGetCommandBufferInfoKHR = look_up(device, "clGetCommandBufferInfoKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    *(void **)&clReleaseCommandBufferKHR = look_up(device, "clReleaseCommandBufferKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
