/* SIGSEGV in clBuildProgram: kernel (barrier, by-value struct, local array)
 * Found by clfuzz on NVIDIA H200 (NVIDIA CUDA, OpenCL 3.0 CUDA 13.0.100).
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
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})
#define TEXT(text) (const char *)argument(text, strlen(text) + 1)

static cl_uchar scratch[1 << 20];
static size_t scratch_used;

/* A copy that check() overwrites as soon as the call has returned. */
static void *argument(const void *value, size_t size) {
    cl_uchar *copy = scratch + scratch_used + -(size_t)(scratch + scratch_used) % 128;
    scratch_used = copy + size - scratch;
    return memcpy(copy, value, size);
}

static void check(cl_int code, cl_int expected, const char *call) {
    memset(scratch, 0xcd, scratch_used);
    scratch_used = 0;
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

static const char *source1 =
    "typedef struct { uint f0; } S0_07cca62f;\n"
    "\n"
    "kernel void generated_07cca62f(global uint *out, S0_07cca62f a0) {\n"
    "  int id = get_global_id(0);\n"
    "  global uint *o = out + id * 1;\n"
    "  int me = get_local_id(0), other = (me + 1) % get_local_size(0);\n"
    "  local S0_07cca62f shared0[8];\n"
    "  shared0[me] = a0;\n"
    "  shared0[me].f0 ^= id % 127 + 1;\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  *o++ = shared0[other].f0;\n"
    "}\n";

int main(int argc, char **argv) {
    if (!getenv("GLIBC_TUNABLES")) { /* start again, with freed heap memory overwritten and not cached */
        setenv("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0", 1);
        execv("/proc/self/exe", argv);
    }
    cl_int err;
    cl_device_id device = pick_device(argc > 1 ? argv[1] : "0");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    cl_command_queue q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);

    cl_program k1_program = clCreateProgramWithSource(context, 1, ARG(const char *, TEXT(source1)), NULL,
        &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, TEXT(""), NULL, NULL)));
    cl_kernel k1 = clCreateKernel(k1_program, TEXT("generated_07cca62f"), &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    CHECK(clFinish(q));
    CHECK(clReleaseKernel(k1));
    STOP(0, "passed\n");
}
