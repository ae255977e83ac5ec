/* The buffer's callback never runs after clEnqueueMapBuffer and clEnqueueUnmapMemObject
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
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
static void CL_CALLBACK count_destructor(cl_mem memory, void *calls);
static void await_callback(volatile int *calls);
static void expect_calls(const char *what, volatile int *calls, int expected);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    static cl_device_id d1[4096];
    static cl_uint d1_count;
    err = clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 1, 0, 0},
        4096, d1, &d1_count);
    if (err == CL_DEVICE_PARTITION_FAILED) STOP(2,
        "clCreateSubDevices gave CL_DEVICE_PARTITION_FAILED, as it may\n");
    check(err, CL_SUCCESS, "clCreateSubDevices");
    if (d1_count <= 1) STOP(2, "the device has too few compute units\n");
    cl_context x1 = clCreateContext(NULL, 2, (cl_device_id[]){d1[0], d1[1]}, NULL, NULL, &err);
    check(err, CL_SUCCESS, "clCreateContext");
    cl_command_queue x1_q = clCreateCommandQueue(x1, d1[0], 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    cl_mem b1 = clCreateBuffer(x1, 0, 1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    static int b1_calls;
    CHECK(clSetMemObjectDestructorCallback(b1, count_destructor, &b1_calls));
    cl_uchar *m1 = clEnqueueMapBuffer(x1_q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    cl_command_queue q1 = clCreateCommandQueue(x1, d1[1], 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    CHECK(clEnqueueUnmapMemObject(q1, b1, m1, 0, NULL, NULL));
    cl_uchar *m2 = clEnqueueMapBuffer(x1_q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    CHECK(clEnqueueUnmapMemObject(x1_q, b1, m2, 0, NULL, NULL));
    cl_uchar *m3 = clEnqueueMapBuffer(x1_q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    CHECK(clFinish(x1_q));
    CHECK(clFinish(q1));
    CHECK(clEnqueueUnmapMemObject(x1_q, b1, m3, 0, NULL, NULL));
    CHECK(clFinish(x1_q));
    CHECK(clReleaseCommandQueue(q1));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseCommandQueue(x1_q));
    CHECK(clFinish(q));
    CHECK(clReleaseContext(x1));
    for (cl_uint part = 0; part < d1_count; part++) {
        CHECK(clReleaseDevice(d1[part]));
    }
    await_callback(&b1_calls);
    expect_calls("the calls of the callback on the buffer b1", &b1_calls, 1);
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

static void CL_CALLBACK count_destructor(cl_mem memory, void *calls) {
    (void)memory;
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
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
