/* clCreateContext on a sub-device segfaults in POclReleaseEvent, in a loop
 * Found by clfuzz on pthread-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.1+debian
 * Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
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
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 400000; this_round++) {
        static cl_device_id d1[1];
        err = clCreateSubDevices(device,
            (cl_device_partition_property[]){CL_DEVICE_PARTITION_BY_COUNTS, 1, 0, 0}, 1, d1, NULL);
        if (err == CL_DEVICE_PARTITION_FAILED) STOP(2,
            "clCreateSubDevices gave CL_DEVICE_PARTITION_FAILED, as it may\n");
        check(err, CL_SUCCESS, "clCreateSubDevices");
        cl_context x1 = clCreateContext(NULL, 1, (cl_device_id[]){d1[0]}, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clCreateContext");
        cl_command_queue x1_q = clCreateCommandQueue(x1, d1[0], 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        cl_mem b1 = clCreateBuffer(x1, 0, 1, NULL, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        cl_uchar *host1 = memset(valloc(1), 0xcd, 1);
        /* The fault shows here. */
        CHECK(clEnqueueReadBuffer(x1_q, b1, CL_TRUE, 0, 1, host1, 0, NULL, NULL));
        free(host1);
        CHECK(clFinish(x1_q));
        CHECK(clReleaseMemObject(b1));
        CHECK(clReleaseCommandQueue(x1_q));
        CHECK(clFinish(q));
        CHECK(clReleaseContext(x1));
        CHECK(clReleaseDevice(d1[0]));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_DEVICE_PARTITION_FAILED || code == CL_INVALID_DEVICE_PARTITION_COUNT ||
        code == CL_INVALID_QUEUE_PROPERTIES || code == CL_INVALID_VALUE;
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
