/* clEnqueueSVMFree leaks memory
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <malloc.h>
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
static void measure_memory(long long sample[2]);
static void expect_no_leak(long long samples[][2], int count, long long rounds_between);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    long long in_use[4][2];
    for (this_round = 0; this_round < 200; this_round++) {
        cl_context x1 = clCreateContext(NULL, 1, (cl_device_id[]){device}, NULL, NULL, &err);
        check(err, CL_SUCCESS, "clCreateContext");
        cl_command_queue x1_q = clCreateCommandQueue(x1, device, 0, &err);
        check(err, CL_SUCCESS, "clCreateCommandQueue");
        cl_uchar *v1 = clSVMAlloc(x1, CL_MEM_READ_WRITE, 1, 0);
        if (!v1) STOP(2, "clSVMAlloc gave NULL\n");
        CHECK(clEnqueueSVMFree(x1_q, 1, (void *[]){v1}, NULL, NULL, 0, NULL, NULL));
        cl_mem i1 = clCreateImage(x1, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
            &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1}, NULL,
            &err);
        check(err, CL_SUCCESS, "clCreateImage");
        CHECK(clFinish(x1_q));
        CHECK(clReleaseMemObject(i1));
        CHECK(clReleaseCommandQueue(x1_q));
        CHECK(clFinish(q));
        CHECK(clReleaseContext(x1));
        if ((this_round + 1) % 50 == 0) measure_memory(in_use[this_round / 50]);
    }
    this_round = -1;
    expect_no_leak(in_use, 4, 50);
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_SIZE ||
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

/* Column 0 is all that the process has mapped; column 5, what it has mapped for data. */
static long long mapped_bytes(int column) {
    long long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    for (int i = 0; i <= column; i++)
        if (!file || fscanf(file, "%lld", &pages) != 1) STOP(2, "cannot tell how much memory is in use\n");
    fclose(file);
    return pages * sysconf(_SC_PAGESIZE);
}

size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

static void measure_memory(long long sample[2]) {
    sample[0] = sample[1] = 0;
    if (__sanitizer_get_current_allocated_bytes) { /* the freed memory that it holds back is no leak */
        sample[0] = __sanitizer_get_current_allocated_bytes();
        return;
    }
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 233
    struct mallinfo2 heap = mallinfo2();
    sample[0] = heap.uordblks + heap.hblkhd;
#endif
    sample[1] = mapped_bytes(5);
}

/* A pool that fills stops growing. A leak grows from every sample to the next. */
static void expect_no_leak(long long samples[][2], int count, long long rounds_between) {
    for (int kind = 0; kind < 2; kind++) {
        long long least = samples[1][kind] - samples[0][kind];
        for (int i = 2; i < count; i++)
            if (samples[i][kind] - samples[i - 1][kind] < least) least = samples[i][kind] - samples[i - 1][kind];
        if (least / rounds_between >= (kind ? 1024 : 16))
            STOP(1, "the bytes gained each round: expected 0, actual %lld\n", least / rounds_between);
    }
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
