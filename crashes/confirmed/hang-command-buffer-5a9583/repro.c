/* clEnqueueSVMMigrateMem with a wait list hangs, with POCL_DEVICES=basic
 * Found by clfuzz on pthread-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 3.1+debian
 * Linux, None+Asserts, RELOC, SPIR, LLVM 15.0.6, SLEEF, DISTRO, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <signal.h>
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
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    setenv("POCL_DEVICES", "basic", 1);
    set_up(argc, argv); /* makes `context` and the queue `q` */

    alarm(20);
    cl_uchar *v1 = clSVMAlloc(context, CL_MEM_READ_WRITE, 1, 0);
    if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
    cl_event u1 = clCreateUserEvent(context, &err);
    check(err, CL_SUCCESS, "clCreateUserEvent");
    CHECK(clEnqueueSVMMigrateMem(q, 1, (const void *[]){v1}, NULL, 0, 1, (cl_event[]){u1}, NULL));
    /* The fault shows here. */
    CHECK(clSetUserEventStatus(u1, CL_COMPLETE));
    CHECK(clFinish(q));
    CHECK(clReleaseEvent(u1));
    clSVMFree(context, v1);
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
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

static void on_alarm(int number) {
    (void)number;
    STOP(1, "the driver hangs\n");
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 2.1") < 0) STOP(2, "this takes OpenCL 2.1\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
    signal(SIGALRM, on_alarm);
}
