/* The context's callback never runs after clEnqueueSVMFree
 * Found by clfuzz on Intel(R) Xeon(R) Processor @ 2.60GHz (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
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
static void CL_CALLBACK count_context(cl_context owner, void *calls);
static void await_callback(volatile int *calls);
static void expect_calls(const char *what, volatile int *calls, int expected);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_context x1 = clCreateContext(NULL, 1, (cl_device_id[]){device}, NULL, NULL, &err);
    check(err, CL_SUCCESS, "clCreateContext");
    cl_command_queue x1_q = clCreateCommandQueue(x1, device, 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    static int x1_calls;
    CHECK(clSetContextDestructorCallback(x1, count_context, &x1_calls));
    cl_uchar *v1 = clSVMAlloc(x1, CL_MEM_READ_WRITE, 1, 0);
    if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
    CHECK(clEnqueueSVMFree(x1_q, 1, (void *[]){v1}, NULL, NULL, 0, NULL, NULL));
    CHECK(clFinish(x1_q));
    CHECK(clReleaseCommandQueue(x1_q));
    CHECK(clFinish(q));
    CHECK(clReleaseContext(x1));
    await_callback(&x1_calls);
    expect_calls("the calls of the callback on the context x1", &x1_calls, 1);
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_INVALID_QUEUE_PROPERTIES;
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

static void CL_CALLBACK count_context(cl_context owner, void *calls) {
    (void)owner;
    ++*(volatile int *)calls;
}

static int called_within(volatile int *calls, long microseconds) {
    for (long nap = 10; !*calls && microseconds > 0; microseconds -= nap, nap = nap < 5000 ? 2 * nap : nap)
        usleep(nap);
    return *calls;
}

/* A callback has no deadline, so it is missing only once nothing is left that could hold it up. */
static void await_callback(volatile int *calls) {
    cl_int err;
    if (called_within(calls, 600000)) return;
    CHECK(clReleaseCommandQueue(q));
    if (!called_within(calls, 300000)) {
        CHECK(clReleaseContext(context));
        called_within(calls, 3000000);
        context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    }
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}

static void expect_calls(const char *what, volatile int *calls, int expected) {
    if (*calls != expected) STOP(1, "%s: expected %d, actual %d\n", what, expected, *calls);
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    char version[1024] = "";
    clGetDeviceInfo(device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
    if (strcmp(version, "OpenCL 3.0") < 0) STOP(2, "this takes OpenCL 3.0\n");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
