/* clEnqueueNDRangeKernel segfaults in a driver thread after clBuildProgram (via binary, -cl-std=CL3.0),
 * clBuildProgram and clCreateKernel
 * Found by clfuzz on cpu-haswell-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux, Release,
 * RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void set_up(int argc, char **argv);

static const char *source1 =
    "global volatile uint stored[4] = {0x01020304, 0x11121314, 0x21222324, 0x31323334};\n"
    "\n"
    "kernel void add_stored(global uint *a) {\n"
    "    a[get_global_id(0)] += stored[get_global_id(0) % 4];\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program p1_first = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(p1_first, device, clBuildProgram(p1_first, 0, NULL, "-cl-std=CL3.0", NULL, NULL)));
    cl_uchar *host1 = memset(valloc(8), 0xcd, 8);
    CHECK(clGetProgramInfo(p1_first, CL_PROGRAM_BINARY_SIZES, 8, host1, NULL));
    size_t p1_size = *(size_t *)(host1);
    cl_uchar *host2 = valloc(p1_size);
    if (!host2) STOP(2, "out of host memory\n");
    memset(host2, 0xcd, p1_size);
    CHECK(clGetProgramInfo(p1_first, CL_PROGRAM_BINARIES, 8, &host2, NULL));
    cl_program p1 = clCreateProgramWithBinary(context, 1, (cl_device_id[]){device}, (size_t[]){p1_size},
        (const unsigned char *[]){host2}, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithBinary");
    free(host2);
    CHECK(with_log(p1, device, clBuildProgram(p1, 0, NULL, "-cl-std=CL3.0", NULL, NULL)));
    CHECK(clReleaseProgram(p1_first));
    CHECK(with_log(p1, device, clBuildProgram(p1, 0, NULL, "-cl-std=CL3.0", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(p1, "add_stored", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    cl_mem b1 = clCreateBuffer(context, 0, 4, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    CHECK(clSetKernelArg(k1, 0, sizeof b1, &b1));
    CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    /* The fault shows here. */
    CHECK(clFinish(q));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseKernel(k1));
    CHECK(clReleaseProgram(p1));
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

static void set_up(int argc, char **argv) {
    const char *given = getenv("GLIBC_TUNABLES");
    if (!given || !strstr(given, "perturb")) { /* start again, with freed heap memory overwritten and not cached */
        static char tunables[4096] = "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0:";
        setenv("GLIBC_TUNABLES", strncat(tunables, given ? given : "", 4000), 1);
        execv("/proc/self/exe", argv);
    }
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
