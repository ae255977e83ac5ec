/* clMemBlockingFreeINTEL returns before the commands that it must wait for have ended
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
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
#define PERIOD 65521

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void *(*clHostMemAllocINTEL)(const void *, const void *, size_t, cl_uint, const void *);
static cl_int (*clEnqueueMemcpyINTEL)(const void *, cl_uint, const void *, const void *, size_t, cl_uint,
        const void *, const void *);
static cl_int (*clMemBlockingFreeINTEL)(const void *, const void *);
static cl_int (*clMemFreeINTEL)(const void *, const void *);
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static cl_uchar *fill(cl_uchar *memory, const cl_uchar *period, size_t size);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 6000; this_round++) {
        cl_uchar *w1 = clHostMemAllocINTEL(context, NULL, 962694, 0, &err);
        check(err, CL_SUCCESS, "clHostMemAllocINTEL");
        cl_uchar *host1 = valloc(962694);
        if (!host1) STOP(2, "out of host memory\n");
        fill(host1, seeded(1), 962694);
        CHECK(clEnqueueMemcpyINTEL(q, CL_TRUE, w1, host1, 962694, 0, NULL, NULL));
        free(host1);
        cl_command_queue q1 = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
            &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        cl_uchar *host2 = valloc(962694);
        if (!host2) STOP(2, "out of host memory\n");
        memset(host2, 0xcd, 962694);
        CHECK(clEnqueueMemcpyINTEL(q1, CL_FALSE, host2, w1, 962694, 0, NULL, NULL));
        cl_uchar *w2 = clHostMemAllocINTEL(context, NULL, 1, 0, &err);
        check(err, CL_SUCCESS, "clHostMemAllocINTEL");
        cl_uchar *host3 = memcpy(valloc(1), seeded(2), 1);
        CHECK(clEnqueueMemcpyINTEL(q1, CL_FALSE, w2, host3, 1, 0, NULL, NULL));
        CHECK(clFlush(q1));
        CHECK(clMemBlockingFreeINTEL(context, w1));
        expect("the bytes of w1", host2, 0, 962694, seeded(1), PERIOD);
        free(host2);
        CHECK(clFinish(q));
        CHECK(clFinish(q1));
        free(host3);
        CHECK(clMemFreeINTEL(context, w2));
        CHECK(clReleaseCommandQueue(q1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INVALID_OPERATION || code == CL_INVALID_QUEUE_PROPERTIES;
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

static cl_uchar *fill(cl_uchar *memory, const cl_uchar *period, size_t size) {
    for (size_t at = 0; at < size; at += PERIOD)
        memcpy(memory + at, period, size - at < PERIOD ? size - at : PERIOD);
    return memory;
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
    *(void **)&clHostMemAllocINTEL = look_up(device, "clHostMemAllocINTEL", "cl_intel_unified_shared_memory",
        0x400000, 0x800000);
    *(void **)&clEnqueueMemcpyINTEL = look_up(device, "clEnqueueMemcpyINTEL",
        "cl_intel_unified_shared_memory", 0x400000, 0x800000);
    *(void **)&clMemBlockingFreeINTEL = look_up(device, "clMemBlockingFreeINTEL",
        "cl_intel_unified_shared_memory", 0x400000, 0x800000);
    *(void **)&clMemFreeINTEL = look_up(device, "clMemFreeINTEL", "cl_intel_unified_shared_memory", 0x400000,
        0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
