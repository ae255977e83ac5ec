/* clEnqueueNDRangeKernel of a kernel (-cl-std=CL2.0, required sub-group size, sub-groups) corrupts the heap
 * (noticed in Intel::OpenCL::Utils::clFreeHeapPointer)
 * Found by clfuzz on AMD EPYC (Intel(R) OpenCL, OpenCL 3.1 LINUX).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define PERIOD 65521
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})
#define TEXT(text) (const char *)argument(text, strlen(text) + 1)
#define AT_EDGE ((size_t)-1)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
static long long this_round = -1;
static void *argument(const void *value, size_t size);
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static const cl_uchar *seeded(int seed);
static cl_uchar *map_block(size_t size, size_t skew);
static void unmap_block(void *block);
static void *set_aside(void *block, void **kept, size_t rounds);
static void expect_guard(const char *what, cl_uchar *guard);
static void set_up(int argc, char **argv);

static const char *source1 =
    "\n"
    "__attribute__((intel_reqd_sub_group_size(4)))\n"
    "kernel void test(global uint *out) {\n"
    "  out[get_sub_group_id() * 4 + get_sub_group_local_id()] = 0u;\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, ARG(const char *, TEXT(source1)), NULL,
        &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, TEXT("-cl-std=CL2.0"), NULL,
        NULL)));
    for (this_round = 0; this_round < 1000; this_round++) {
        cl_kernel k1 = clCreateKernel(k1_program, TEXT("test"), &err);
        check(err, CL_SUCCESS, "clCreateKernel");
        cl_uchar *host1 = memcpy(map_block(40, 0), seeded(1), 40);
        cl_mem b1 = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 40, host1, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        expect_guard("the bytes before host1", host1 - 64);
        expect_guard("the bytes after host1", host1 + 40);
        memset(host1, 0xcd, 40);
        static void *host1_kept[1];
        unmap_block(set_aside(host1, host1_kept, 1));
        CHECK(clSetKernelArg(k1, 0, sizeof b1, argument(&b1, sizeof b1)));
        CHECK(clEnqueueNDRangeKernel(q, k1, 2, NULL, ARG(size_t, 5, 2), ARG(size_t, 5, 2), 0, NULL, NULL));
        CHECK(clFinish(q));
        /* The fault shows here. */
        CHECK(clReleaseMemObject(b1));
        CHECK(clReleaseKernel(k1));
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
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_WORK_GROUP_SIZE ||
        code == CL_INVALID_WORK_ITEM_SIZE;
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

static void unmap_block(void *block) {
    if (!block) return;
    size_t page = sysconf(_SC_PAGESIZE), *pages = (size_t *)(((size_t)block / page - 1) * page);
    munmap(pages, *pages);
}

/* The driver may not be done with a block yet: keep it for some rounds. Returns the oldest one kept. */
static void *set_aside(void *block, void **kept, size_t rounds) {
    void *oldest = kept[0];
    memmove(kept, kept + 1, (rounds - 1) * sizeof *kept);
    kept[rounds - 1] = block;
    return oldest;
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
