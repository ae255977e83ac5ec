/* A non-blocking clEnqueueSVMMemcpy on a queue with a device segfaults in
 * Intel::OpenCL::Framework::BufferPointerArg::UnLockOnDevice after clCreateContext on a sub-device,
 * clEnqueueMapBuffer and clEnqueueUnmapMemObject, in a loop
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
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
#define PERIOD 65521

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 20000; this_round++) {
        cl_uchar *host1 = memcpy(valloc(1), seeded(109), 1);
        cl_mem b1 = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 1, host1, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        free(host1);
        static cl_device_id d1[4096];
        static cl_uint d1_count;
        err = clCreateSubDevices(device,
            (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0, 0}, 4096, d1, &d1_count);
        if (err == CL_DEVICE_PARTITION_FAILED) STOP(2,
            "clCreateSubDevices gave CL_DEVICE_PARTITION_FAILED, as it may\n");
        check(err, CL_SUCCESS, "clCreateSubDevices");
        if (d1_count <= 1) STOP(2, "the device has too few compute units\n");
        cl_context x1 = clCreateContext(NULL, 2, (cl_device_id[]){d1[0], d1[1]}, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clCreateContext");
        cl_command_queue x1_q = clCreateCommandQueue(x1, d1[0], 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        cl_command_queue q1 = clCreateCommandQueue(x1, d1[1], 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        cl_uchar *host2 = memcpy(valloc(1), seeded(122), 1);
        cl_mem b2 = clCreateBuffer(x1, CL_MEM_COPY_HOST_PTR, 1, host2, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        free(host2);
        cl_uchar *v1 = clSVMAlloc(x1, CL_MEM_READ_WRITE, 2047, 0);
        if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
        cl_uchar *m1 = clEnqueueMapBuffer(x1_q, b2, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
        if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
        check(err, CL_SUCCESS, "clEnqueueMapBuffer");
        CHECK(clEnqueueUnmapMemObject(q1, b2, m1, 0, NULL, NULL));
        cl_uchar *host3 = memcpy(valloc(1928), seeded(74), 1928);
        CHECK(clEnqueueSVMMemcpy(q1, CL_FALSE, v1, host3, 1928, 0, NULL, NULL));
        /* The fault shows here. */
        CHECK(clFinish(x1_q));
        /* The fault shows here. */
        CHECK(clFinish(q1));
        free(host3);
        clSVMFree(x1, v1);
        CHECK(clReleaseMemObject(b2));
        CHECK(clReleaseCommandQueue(q1));
        CHECK(clReleaseCommandQueue(x1_q));
        /* The fault shows here. */
        CHECK(clFinish(q));
        CHECK(clReleaseContext(x1));
        for (cl_uint part = 0; part < d1_count; part++) {
            CHECK(clReleaseDevice(d1[part]));
        }
        CHECK(clReleaseMemObject(b1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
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

static const cl_uchar *seeded(int seed) { /* test data, which repeats after PERIOD bytes */
    static cl_uchar table[3 * PERIOD];
    for (cl_uint i = 0; !table[3 * PERIOD - 1]; i++) {
        cl_uint x = (i % PERIOD + 1) * 2654435761u;
        table[i] = 1 + ((x ^ x >> 15) * 2246822519u >> 16) % 255;
    }
    return table + seed * 7919 % PERIOD;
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
