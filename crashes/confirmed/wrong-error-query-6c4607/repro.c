/* clGetKernelWorkGroupInfo of CL_KERNEL_COMPILE_WORK_GROUP_SIZE fails with CL_INVALID_KERNEL after
 * clBuildProgram (via each) and clCreateKernel, with POCL_DEVICES=pthread pthread
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device, device1;
static cl_context context;
static cl_command_queue q;
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void set_up(int argc, char **argv);

static const char *source1 =
    "kernel void add(global uint *a, uint value) {\n"
    "    a[get_global_id(0)] += value;\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    setenv("POCL_DEVICES", "pthread pthread", 1);
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program p1 = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(p1, device, clBuildProgram(p1, 1, (cl_device_id[]){device}, "", NULL, NULL)));
    CHECK(with_log(p1, device, clBuildProgram(p1, 1, (cl_device_id[]){device1}, "", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(p1, "add", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    cl_uchar *host1 = memset(valloc(24), 0xcd, 24);
    /* The fault shows here. */
    CHECK(clGetKernelWorkGroupInfo(k1, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 24, host1, NULL));
    CHECK(clFinish(q));
    CHECK(clReleaseKernel(k1));
    CHECK(clReleaseProgram(p1));
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE;
    if (code != expected) STOP(legal ? 2 : 1, "%s: expected %d, got %d\n", call, expected, code);
}

static cl_device_id pick_device(const char *wanted, cl_device_id *next) {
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
            *next = d[1] ? d[1] : d > devices ? devices[0] : NULL;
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
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0", &device1);
    if (!device1) STOP(2, "this takes two devices of one platform\n");
    context = clCreateContext(NULL, device1 ? 2 : 1, (cl_device_id[]){device, device1}, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
