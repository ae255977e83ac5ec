/* clEnqueueNDRangeKernel of a kernel (-cl-std=CL3.0) on a pipe corrupts the heap (noticed in
 * Intel::OpenCL::Utils::clFreeHeapPointer) after clEnqueueNDRangeKernel of a kernel (-cl-std=CL3.0), in a
 * loop
 * Found by clfuzz on Intel(R) Xeon(R) Processor @ 2.00GHz (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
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
static void set_up(int argc, char **argv);

static const char *source1 =
    "kernel void put_reserved_16(write_only pipe uint4 p, global const uint4 *from, uint count) {\n"
    "    reserve_id_t id = reserve_write_pipe(p, count);\n"
    "    if (is_valid_reserve_id(id)) {\n"
    "        for (uint i = count; i--;) write_pipe(p, id, i, &from[i]);\n"
    "        commit_write_pipe(p, id);\n"
    "    } else /* a reservation may be refused */\n"
    "        for (uint i = 0; i < count; i++) write_pipe(p, &from[i]);\n"
    "}\n";

static const char *source2 =
    "kernel void get_16(read_only pipe uint4 p, global uint4 *to, uint count) {\n"
    "    uint4 packet;\n"
    "    for (uint i = 0; i < count; i++)\n"
    "        if (read_pipe(p, &packet) == 0) to[i] = packet;\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "-cl-std=CL3.0", NULL, NULL)));
    cl_program k2_program = clCreateProgramWithSource(context, 1, &source2, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k2_program, device, clBuildProgram(k2_program, 0, NULL, "-cl-std=CL3.0", NULL, NULL)));
    for (this_round = 0; this_round < 1000; this_round++) {
        cl_kernel k1 = clCreateKernel(k1_program, "put_reserved_16", &err);
        check(err, CL_SUCCESS, "clCreateKernel");
        cl_mem f1 = clCreatePipe(context, 0, 16, 1, NULL, &err);
        check(err, CL_SUCCESS, "clCreatePipe");
        cl_mem b1 = clCreateBuffer(context, 0, 16, NULL, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        CHECK(clSetKernelArg(k1, 0, sizeof f1, &f1));
        CHECK(clSetKernelArg(k1, 1, sizeof b1, &b1));
        CHECK(clSetKernelArg(k1, 2, 4, &(cl_uint){1}));
        CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
        cl_kernel k2 = clCreateKernel(k2_program, "get_16", &err);
        check(err, CL_SUCCESS, "clCreateKernel");
        CHECK(clSetKernelArg(k2, 0, sizeof f1, &f1));
        CHECK(clSetKernelArg(k2, 1, sizeof b1, &b1));
        CHECK(clSetKernelArg(k2, 2, 4, &(cl_uint){1}));
        CHECK(clEnqueueNDRangeKernel(q, k2, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
        CHECK(clEnqueueNDRangeKernel(q, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL));
        CHECK(clFinish(q));
        CHECK(clReleaseKernel(k2));
        /* The fault shows here. */
        CHECK(clReleaseMemObject(b1));
        /* The fault shows here. */
        CHECK(clReleaseMemObject(f1));
        CHECK(clReleaseKernel(k1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_OPERATION || code == CL_INVALID_PIPE_SIZE;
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
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 2.0") < 0) STOP(2, "this takes OpenCL 2.0\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
