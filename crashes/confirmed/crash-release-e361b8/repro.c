/* PTHREAD ERROR in POclReleaseMemObject():50: Invalid argument (22) in clFinish: repeated sub_buffer, release
 * (non-blocking)
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 110
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static long long this_round = -1;

#define STOP(status, ...) \
    (this_round < 0 ? 0 : printf("round %lld: ", this_round), printf(__VA_ARGS__), \
        fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)
#define ARG(type, ...) (type *)argument((type[]){__VA_ARGS__}, sizeof (type[]){__VA_ARGS__})
#define AT_EDGE ((size_t)-1)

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

static void touch(const volatile cl_uchar *memory, size_t size) {
    for (size_t i = 0; i < size; i++) (void)memory[i];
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

int main(int argc, char **argv) {
    if (!getenv("GLIBC_TUNABLES")) { /* start again, with freed heap memory overwritten and not cached */
        setenv("GLIBC_TUNABLES", "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0", 1);
        execv("/proc/self/exe", argv);
    }
    cl_int err;
    cl_device_id device = pick_device(argc > 1 ? argv[1] : "0");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    cl_command_queue q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);

    for (this_round = 0; this_round < 50000; this_round++) {
        cl_mem b1 = clCreateBuffer(context, 0, 129, NULL, &err);
        check(err, CL_SUCCESS, "clCreateBuffer");
        cl_mem s1 = clCreateSubBuffer(b1, 0, CL_BUFFER_CREATE_TYPE_REGION, ARG(cl_buffer_region, {0, 1}),
            &err);
        check(err, CL_SUCCESS, "clCreateSubBuffer");
        cl_uchar *host1 = memset(map_block(129, 0), 0xcd, 129);
        CHECK(clEnqueueReadBuffer(q, b1, CL_FALSE, 0, 129, host1, 0, NULL, NULL));
        CHECK(clReleaseMemObject(b1));
        CHECK(clReleaseMemObject(s1));
        /* The fault shows here. */
        CHECK(clFinish(q));
        touch(host1, 129);
        expect_guard("the bytes before host1", host1 - 64);
        expect_guard("the bytes after host1", host1 + 129);
        memset(host1, 0xcd, 129);
        static void *host1_kept[1];
        unmap_block(set_aside(host1, host1_kept, 1));
    }
    this_round = -1;
    CHECK(clFinish(q));
    STOP(0, "passed\n");
}
