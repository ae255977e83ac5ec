/* clEnqueueSVMFree segfaults in pocl_exec_command, in a loop
 * Found by clfuzz on pthread-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.0-rc2  Linux, Release,
 * RELOC, LLVM 14.0.6, SLEEF, DISTRO, POCL_DEBUG).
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
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void *argument(const void *value, size_t size);
static void check(cl_int code, cl_int expected, const char *call);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    set_up(argc, argv); /* makes `context` and the queue `q` */

    for (this_round = 0; this_round < 30000; this_round++) {
        cl_uchar *v1 = clSVMAlloc(context, CL_MEM_READ_WRITE, 3, 0);
        if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
        CHECK(clEnqueueSVMFree(q, 1, ARG(void *, v1), NULL, NULL, 0, NULL, NULL));
        /* The fault shows here. */
        CHECK(clFinish(q));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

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
    int legal = code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE;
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
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 2.0") < 0) STOP(2, "this takes OpenCL 2.0\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
