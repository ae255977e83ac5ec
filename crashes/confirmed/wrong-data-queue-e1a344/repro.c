/* A non-blocking clEnqueueReadBuffer on a queue with a device gives wrong data after clCreateContext on a
 * sub-device, clEnqueueMapBuffer and clEnqueueMapBuffer with an offset
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})
#define AT_EDGE ((size_t)-1)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static void *argument(const void *value, size_t size);
static void check(cl_int code, cl_int expected, const char *call);
static const cl_uchar *seeded(int seed);
static cl_uchar *map_block(size_t size, size_t skew);
static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period);
static void expect_guard(const char *what, cl_uchar *guard);
static void set_up(int argc, char **argv);

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    static cl_device_id d1[4096];
    static cl_uint d1_count;
    err = clCreateSubDevices(device, ARG(cl_device_partition_property, CL_DEVICE_PARTITION_EQUALLY, 1, 0, 0),
        4096, d1, &d1_count);
    if (err == CL_DEVICE_PARTITION_FAILED) STOP(2,
        "clCreateSubDevices gave CL_DEVICE_PARTITION_FAILED, as it may\n");
    check(err, CL_SUCCESS, "clCreateSubDevices");
    if (d1_count <= 1) STOP(2, "the device has too few compute units\n");
    cl_context x1 = clCreateContext(NULL, 2, ARG(cl_device_id, d1[0], d1[1]), NULL, NULL, &err);
    check(err, CL_SUCCESS, "clCreateContext");
    cl_command_queue x1_q = clCreateCommandQueue(x1, d1[0], 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    cl_mem b1 = clCreateBuffer(x1, 0, 2, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_uchar *m1 = clEnqueueMapBuffer(x1_q, b1, CL_TRUE, CL_MAP_READ, 0, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    cl_command_queue q1 = clCreateCommandQueue(x1, d1[1], 0, &err);
    check(err, CL_SUCCESS, "clCreateCommandQueue");
    cl_uchar *m2 = clEnqueueMapBuffer(q1, b1, CL_TRUE, CL_MAP_READ, 1, 1, 0, NULL, NULL, &err);
    if (err == CL_MAP_FAILURE) STOP(2, "clEnqueueMapBuffer gave CL_MAP_FAILURE, as it may\n");
    check(err, CL_SUCCESS, "clEnqueueMapBuffer");
    cl_uchar *host1 = memcpy(map_block(1, 0), seeded(1), 1);
    cl_mem b2 = clCreateBuffer(x1, CL_MEM_COPY_HOST_PTR, 1, host1, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    expect_guard("the bytes before host1", host1 - 64);
    expect_guard("the bytes after host1", host1 + 1);
    memset(host1, 0xcd, 1);
    cl_uchar *host2 = memset(map_block(1, 0), 0xcd, 1);
    CHECK(clEnqueueReadBuffer(q1, b2, CL_FALSE, 0, 1, host2, 0, NULL, NULL));
    CHECK(clFinish(x1_q));
    CHECK(clFinish(q1));
    expect("the bytes of b2", host2, 0, 1, "\x82", 1);
    expect_guard("the bytes before host2", host2 - 64);
    expect_guard("the bytes after host2", host2 + 1);
    memset(host2, 0xcd, 1);
    CHECK(clEnqueueUnmapMemObject(x1_q, b1, m1, 0, NULL, NULL));
    CHECK(clEnqueueUnmapMemObject(x1_q, b1, m2, 0, NULL, NULL));
    CHECK(clFinish(x1_q));
    CHECK(clReleaseMemObject(b2));
    CHECK(clReleaseCommandQueue(q1));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseCommandQueue(x1_q));
    CHECK(clFinish(q));
    CHECK(clReleaseContext(x1));
    for (cl_uint part = 0; part < d1_count; part++) {
        CHECK(clReleaseDevice(d1[part]));
    }
    STOP(0, "passed; if this is a race, try it with all cores busy too\n");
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

/* Memory between guard bytes, `skew` bytes into a page; or AT_EDGE, ending against a page that faults. */
static cl_uchar *map_block(size_t size, size_t skew) {
    size_t page = sysconf(_SC_PAGESIZE), after = skew == AT_EDGE ? 0 : 64;
    size_t start = page + (skew == AT_EDGE ? -size % page : skew);
    size_t end = (start + size + after + page - 1) / page * page;
    cl_uchar *pages = mmap(NULL, end + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) STOP(2, "out of host memory\n");
    mprotect(pages + end, page, PROT_NONE);
    *(size_t *)pages = end + page;
    memset(pages + start - 64, 0xa7, 64);
    memset(pages + start + size, 0xa7, after);
    return pages + start;
}

static void expect(const char *what, cl_uchar *seen, size_t at, size_t size, const void *unit, size_t period) {
    const cl_uchar *expected = unit;
    size_t i = 0;
    while (i < size && seen[at + i] == expected[i % period]) i++;
    for (size_t j = i; j < size && j < i + 16; j++)
        printf("byte %zu: expected %02x, actual %02x\n", at + j, expected[j % period], seen[at + j]);
    if (i < size) STOP(1, "wrong: %s\n", what);
}

static void expect_guard(const char *what, cl_uchar *guard) {
    expect(what, guard, 0, 64, "\xa7", 1);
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
