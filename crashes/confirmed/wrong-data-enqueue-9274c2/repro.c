/* clEnqueueCommandBufferKHR gives wrong data after clEnqueueWriteBuffer, clCommandNDRangeKernelKHR and
 * clSetKernelArg
 * Found by clfuzz on pthread-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.1+debian
 * Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR (-1140)
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
typedef void *command_buffer;
static command_buffer (*clCreateCommandBufferKHR)(cl_uint, const void *, const void *, const void *);
static cl_int (*clCommandNDRangeKernelKHR)(const void *, const void *, const void *, const void *, cl_uint,
        const void *, const void *, const void *, cl_uint, const void *, const void *, const void *);
static cl_int (*clFinalizeCommandBufferKHR)(const void *);
static cl_int (*clEnqueueCommandBufferKHR)(cl_uint, const void *, const void *, cl_uint, const void *,
        const void *);
static cl_int (*clReleaseCommandBufferKHR)(const void *);
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static const cl_uchar *seeded(int seed);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

static const char *source1 =
    "kernel void copy_bytes(global uchar *to, global const uchar *from) {\n"
    "    size_t i = get_global_id(0);\n"
    "    to[i] = from[i];\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(k1_program, "copy_bytes", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    cl_mem b1 = clCreateBuffer(context, 0, 1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_uchar *host1 = memcpy(valloc(1), seeded(1), 1);
    cl_mem b2 = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 1, host1, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    CHECK(clSetKernelArg(k1, 0, sizeof b1, &b1));
    CHECK(clSetKernelArg(k1, 1, sizeof b2, &b2));
    cl_kernel k2 = clCloneKernel(k1, &err);
    check(err, CL_SUCCESS, "clCloneKernel");
    command_buffer c1 = clCreateCommandBufferKHR(1, (cl_command_queue[]){q}, NULL, &err);
    check(err, CL_SUCCESS, "clCreateCommandBufferKHR");
    cl_mem b3 = clCreateBuffer(context, 0, 1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_uchar *host2 = memcpy(valloc(1), seeded(2), 1);
    CHECK(clEnqueueWriteBuffer(q, b3, CL_TRUE, 0, 1, host2, 0, NULL, NULL));
    CHECK(clCommandNDRangeKernelKHR(c1, NULL, NULL, k2, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL, NULL));
    CHECK(clSetKernelArg(k2, 0, sizeof b3, &b3));
    CHECK(clSetKernelArg(k2, 1, sizeof b2, &b2));
    CHECK(clFinalizeCommandBufferKHR(c1));
    CHECK(clEnqueueCommandBufferKHR(0, NULL, c1, 0, NULL, NULL));
    cl_uchar *host3 = memset(valloc(1), 0xcd, 1);
    CHECK(clEnqueueReadBuffer(q, b1, CL_TRUE, 0, 1, host3, 0, NULL, NULL));
    expect("the bytes of b1", host3, 0, 1, "\x82", 1);
    CHECK(clFinish(q));
    CHECK(clReleaseCommandBufferKHR(c1));
    CHECK(clReleaseMemObject(b3));
    CHECK(clReleaseKernel(k2));
    CHECK(clReleaseMemObject(b2));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseKernel(k1));
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE || code == CL_INCOMPATIBLE_COMMAND_QUEUE_KHR ||
        code == CL_INVALID_PROPERTY;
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

static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code) {
    static char log[1 << 18];
    if (code && !clGetProgramBuildInfo(program, built_for, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, NULL))
        printf("build log:\n%s\n", log);
    return code;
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
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 2.1") < 0) STOP(2, "this takes OpenCL 2.1\n");
    *(void **)&clCreateCommandBufferKHR = look_up(device, "clCreateCommandBufferKHR", "cl_khr_command_buffer",
        0x9000, 0x800000);
    *(void **)&clCommandNDRangeKernelKHR = look_up(device, "clCommandNDRangeKernelKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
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
