/* clEnqueueNDRangeKernel fails with CL_INVALID_OPERATION after clSetKernelExecInfo
 * Found by clfuzz on Intel(R) Xeon(R) Processor @ 2.00GHz (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL 0x4203
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static void *(*clHostMemAllocINTEL)(const void *, const void *, size_t, cl_uint, const void *);
static cl_int (*clMemFreeINTEL)(const void *, const void *);
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void set_up(int argc, char **argv);

static const char *source1 =
    "kernel void add(global uint *a, uint value) {\n"
    "    a[get_global_id(0)] += value;\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(k1_program, "add", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    cl_mem b1 = clCreateBuffer(context, 0, 4, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    CHECK(clSetKernelArg(k1, 0, sizeof b1, &b1));
    CHECK(clSetKernelArg(k1, 1, 4, &(cl_uint){0}));
    cl_uchar *w1 = clHostMemAllocINTEL(context, NULL, 1, 0, &err);
    check(err, CL_SUCCESS, "clHostMemAllocINTEL");
    cl_uchar *host1 = memset((cl_uchar *)valloc(8 + 4088) + 4088, 0xcd, 8);
    *(cl_ulong *)(host1) = (size_t)(w1);
    CHECK(clSetKernelExecInfo(k1, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, 8, host1));
    /* The fault shows here. */
    CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    CHECK(clFinish(q));
    CHECK(clMemFreeINTEL(context, w1));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseKernel(k1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE;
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
    if (strcmp(version, "OpenCL 2.0") < 0) STOP(2, "this takes OpenCL 2.0\n");
    *(void **)&clHostMemAllocINTEL = look_up(device, "clHostMemAllocINTEL", "cl_intel_unified_shared_memory",
        0x400000, 0x800000);
    *(void **)&clMemFreeINTEL = look_up(device, "clMemFreeINTEL", "cl_intel_unified_shared_memory", 0x400000,
        0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
