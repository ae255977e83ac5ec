/* clEnqueueNDRangeKernel of a kernel (by-value struct, call by pointer, 3-vector, change) gives wrong data
 * Found by clfuzz on Oclgrind Simulator (Oclgrind, OpenCL 1.2 (Oclgrind 21.10)).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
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
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

static const char *source1 =
    "typedef struct { uint3 f0; } S0_fae7635b;\n"
    "\n"
    "global uint *lend0_fae7635b(private S0_fae7635b *s, global uint *o) {\n"
    "  *o++ = s->f0.s0;\n"
    "  *o++ = s->f0.s1;\n"
    "  *o++ = s->f0.s2;\n"
    "  return o;\n"
    "}\n"
    "\n"
    "kernel void generated_fae7635b(global uint *out, S0_fae7635b a0) {\n"
    "  int id = get_global_id(0);\n"
    "  global uint *o = out + id * 12;\n"
    "  a0.f0 ^= (uint3)(id % 127 + 1);\n"
    "  *o++ = a0.f0.s0;\n"
    "  *o++ = a0.f0.s1;\n"
    "  *o++ = a0.f0.s2;\n"
    "  o = lend0_fae7635b(&a0, o);\n"
    "  a0.f0 ^= (uint3)(id % 127 + 1);\n"
    "  *o++ = a0.f0.s0;\n"
    "  *o++ = a0.f0.s1;\n"
    "  *o++ = a0.f0.s2;\n"
    "  o = lend0_fae7635b(&a0, o);\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_mem b1 = clCreateBuffer(context, 0, 48, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(k1_program, "generated_fae7635b", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    CHECK(clSetKernelArg(k1, 0, sizeof b1, &b1));
    CHECK(clSetKernelArg(k1, 1, 16, (cl_uint[]){0x45808d82, 0x549b3f52, 0x930f8f15, 0x6f077951}));
    CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
    cl_uchar *host1 = memset(valloc(48), 0xcd, 48);
    CHECK(clEnqueueReadBuffer(q, b1, CL_TRUE, 0, 48, host1, 0, NULL, NULL));
    expect("the bytes of b1", host1, 0, 24, "\x83\x8d\x80\x45\x53\x3f\x9b\x54\x14\x8f\x0f\x93", 12);
    expect("the bytes of b1", host1, 24, 24, "\x82\x8d\x80\x45\x52\x3f\x9b\x54\x15\x8f\x0f\x93", 12);
    CHECK(clFinish(q));
    CHECK(clReleaseKernel(k1));
    CHECK(clReleaseMemObject(b1));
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

static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period) {
    const cl_uchar *expected = unit;
    size_t i = 0;
    while (i < size && seen[at + i] == expected[i % period]) i++;
    for (size_t j = i; j < size && j < i + 16; j++)
        printf("byte %zu: expected %02x, actual %02x\n", at + j, expected[j % period], seen[at + j]);
    if (i < size) STOP(1, "wrong: %s\n", what);
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
