/* A command starts while it is held back after clEnqueueReadBuffer, clEnqueueBarrierWithWaitList with a wait
 * list and clEnqueueMarkerWithWaitList with a wait list on a queue with
 * CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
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
static void expect_bits(const char *what, cl_uchar *actual, size_t at, size_t size, const char *expected,
    const char *mask);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_mem b1 = clCreateBuffer(context, 0, 1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_uchar *host1 = memset(valloc(1), 0xcd, 1);
    cl_event e1 = NULL;
    CHECK(clEnqueueReadBuffer(q, b1, CL_TRUE, 0, 1, host1, 0, NULL, &e1));
    cl_command_queue q1 = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    cl_event u1 = clCreateUserEvent(context, &err);
    check(err, CL_SUCCESS, "clCreateUserEvent");
    CHECK(clEnqueueBarrierWithWaitList(q1, 1, (cl_event[]){u1}, NULL));
    cl_event e2 = NULL;
    CHECK(clEnqueueMarkerWithWaitList(q1, 1, (cl_event[]){e1}, &e2));
    usleep(300);
    cl_uchar *host2 = memset(valloc(4), 0xcd, 4);
    CHECK(clGetEventInfo(e2, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, host2, NULL));
    expect_bits("the status of e2, which is held back", host2, 0, 4, "\x02\x00\x00\x00", "\xfe\xff\xff\xff");
    CHECK(clSetUserEventStatus(u1, CL_COMPLETE));
    CHECK(clFinish(q));
    CHECK(clFinish(q1));
    CHECK(clReleaseEvent(e2));
    CHECK(clReleaseEvent(u1));
    CHECK(clReleaseCommandQueue(q1));
    CHECK(clReleaseEvent(e1));
    CHECK(clReleaseMemObject(b1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST || code == CL_INVALID_QUEUE_PROPERTIES;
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

/* Only the bits of `mask` are defined. */
static void expect_bits(const char *what, cl_uchar *actual, size_t at, size_t size, const char *expected,
    const char *mask) {
    for (size_t i = 0; i < size; i++)
        if ((actual[at + i] ^ expected[i]) & mask[i] & 0xff)
            STOP(1, "byte %zu: expected %02x, actual %02x, of which the bits %02x count\nwrong: %s\n", at + i,
                expected[i] & 0xff, actual[at + i], mask[i] & 0xff, what);
}

static void set_up(int argc, char **argv) {
    cl_int err;
    device = pick_device(argc > 1 ? argv[1] : "0");
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
