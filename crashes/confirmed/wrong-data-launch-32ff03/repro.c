/* clEnqueueNDRangeKernel of a kernel (3-vector, printf, vector) gives wrong data, in a loop
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void catch_output(void);
static void take_output(cl_uchar *text, size_t size);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void set_up(int argc, char **argv);

static const char *source1 =
    "\n"
    "kernel void test(void) {\n"
    "  printf(\"line1 %5v2hu %v3hld %v4hlu\\n\", (ushort2)(0), (int3)(1), (uint4)(0));\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    for (this_round = 0; this_round < 1000; this_round++) {
        cl_kernel k1 = clCreateKernel(k1_program, "test", &err);
        check(err, CL_SUCCESS, "clCreateKernel");
        catch_output();
        CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
        CHECK(clFinish(q));
        cl_uchar *host1 = memset(valloc(40), 0xcd, 40);
        take_output(host1, 40);
        expect("what the kernel printed", host1, 0, 40,
            "\x6c\x69\x6e\x65\x31\x20\x20\x20\x20\x20\x30\x2c\x20\x20\x20\x20\x30\x20\x31\x2c\x31\x2c\x31\x20"
            "\x30\x2c\x30\x2c\x30\x2c\x30\x0a\x00\x00\x00\x00\x00\x00\x00\x00", 40);
        free(host1);
        CHECK(clFinish(q));
        CHECK(clReleaseKernel(k1));
    }
    this_round = -1;
    CHECK(clFinish(q));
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

static FILE *caught;
static int usual_output;

static void catch_output(void) {
    fflush(NULL);
    usual_output = dup(1);
    if (!(caught = tmpfile())) STOP(2, "no temporary file\n");
    dup2(fileno(caught), 1);
}

static void take_output(cl_uchar *text, size_t size) {
    fflush(NULL);
    dup2(usual_output, 1);
    close(usual_output);
    rewind(caught);
    size_t length = fread(text, 1, size, caught);
    memset(text + length, 0, size - length);
    fclose(caught);
    printf("the kernel printed: %.*s\n", (int)length, (char *)text);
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
