/* clCommandNDRangeKernelKHR aborts in pocl_abort_on_pthread_error with "PTHREAD ERROR in
 * POclRetainSampler():31: Invalid argument (22)"
 * Found by clfuzz on cpu-skylake-avx512-AMD EPYC (Portable Computing Language, OpenCL 3.0 PoCL 7.1  Linux,
 * Release, RELOC, SPIR-V, LLVM 19.1.7, SLEEF, DISTRO, REMOTE, CUDA, POCL_DEBUG).
 * cc repro.c -lOpenCL && ./a.out [device index or name]   exits 0: driver right, 1: wrong, 2: cannot run */
#define _DEFAULT_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define CL_INCOMPATIBLE_COMMAND_QUEUE_KHR (-1140)
#define STOP(status, ...) (printf(__VA_ARGS__), fflush(stdout), _Exit(status))
#define CHECK(call) check(call, CL_SUCCESS, #call)

static cl_device_id device;
static cl_context context;
static cl_command_queue q;
typedef void *command_buffer;
static command_buffer (*clCreateCommandBufferKHR)(cl_uint, const void *, const void *, const void *);
static cl_int (*clCommandNDRangeKernelKHR)(const void *, const void *, const void *, const void *, cl_uint,
        const void *, const void *, const void *, cl_uint, const void *, const void *, const void *);
static cl_int (*clReleaseCommandBufferKHR)(const void *);
static void check(cl_int code, cl_int expected, const char *call);
static cl_int with_log(cl_program program, cl_device_id built_for, cl_int code);
static void set_up(int argc, char **argv);

static const char *source1 =
    "kernel void sample_2d_ui(global uint *out, read_only image2d_t image, sampler_t sampler) {\n"
    "    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n"
    "    size_t row = (z - get_global_offset(2)) * get_global_size(1) + (y - get_global_offset(1));\n"
    "    size_t item = row * get_global_size(0) + (x - get_global_offset(0));\n"
    "    uint4 colour = read_imageui(image, sampler, (int2)(x, y));\n"
    "    vstore4(as_uint4(colour), item, out);\n"
    "}\n";

int main(int argc, char **argv) {
    cl_int err;
    set_up(argc, argv); /* makes `context` and the queue `q` */

    cl_program k1_program = clCreateProgramWithSource(context, 1, &source1, NULL, &err);
    check(err, CL_SUCCESS, "clCreateProgramWithSource");
    CHECK(with_log(k1_program, device, clBuildProgram(k1_program, 0, NULL, "", NULL, NULL)));
    cl_kernel k1 = clCreateKernel(k1_program, "sample_2d_ui", &err);
    check(err, CL_SUCCESS, "clCreateKernel");
    cl_mem b1 = clCreateBuffer(context, 0, 16, NULL, &err);
    check(err, CL_SUCCESS, "clCreateBuffer");
    cl_mem i1 = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_UNSIGNED_INT8},
        &(cl_image_desc){.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1}, NULL,
        &err);
    check(err, CL_SUCCESS, "clCreateImage");
    cl_sampler t1 = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &err);
    check(err, CL_SUCCESS, "clCreateSampler");
    CHECK(clSetKernelArg(k1, 0, sizeof b1, &b1));
    CHECK(clSetKernelArg(k1, 1, sizeof i1, &i1));
    CHECK(clSetKernelArg(k1, 2, sizeof t1, &t1));
    command_buffer c1 = clCreateCommandBufferKHR(1, (cl_command_queue[]){q}, NULL, &err);
    check(err, CL_SUCCESS, "clCreateCommandBufferKHR");
    /* The fault shows here. */
    CHECK(clCommandNDRangeKernelKHR(c1, NULL, NULL, k1, 1, NULL, (size_t[]){1}, NULL, 0, NULL, NULL, NULL));
    CHECK(clFinish(q));
    CHECK(clReleaseCommandBufferKHR(c1));
    CHECK(clReleaseSampler(t1));
    CHECK(clReleaseMemObject(i1));
    CHECK(clReleaseMemObject(b1));
    CHECK(clReleaseKernel(k1));
    STOP(0, "passed\n");
}

/* The rest is scaffolding. */

static void check(cl_int code, cl_int expected, const char *call) {
    int legal = (code >= CL_OUT_OF_HOST_MEMORY && code <= CL_MEM_OBJECT_ALLOCATION_FAILURE) ||
        code == CL_BUILD_PROGRAM_FAILURE || code == CL_IMAGE_FORMAT_NOT_SUPPORTED ||
        code == CL_INCOMPATIBLE_COMMAND_QUEUE_KHR || code == CL_INVALID_IMAGE_SIZE ||
        code == CL_INVALID_PROPERTY;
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

/* A function's parameters depend on the version of its extension. */
static void *look_up(cl_device_id d, const char *function, const char *extension, cl_uint least, cl_uint beyond) {
    static struct { cl_uint version; char name[64]; } e[512];
    cl_platform_id p = NULL;
    clGetDeviceInfo(d, CL_DEVICE_PLATFORM, sizeof p, &p, NULL);
    clGetDeviceInfo(d, 0x1060 /* CL_DEVICE_EXTENSIONS_WITH_VERSION */, sizeof e, e, NULL);
    for (int i = 0; i < 512; i++)
        if (!strcmp(e[i].name, extension) && least <= e[i].version && e[i].version < beyond)
            return clGetExtensionFunctionAddressForPlatform(p, function);
    STOP(2, "this takes %s, of a version from %#x to below %#x\n", extension, least, beyond);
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
    *(void **)&clCreateCommandBufferKHR = look_up(device, "clCreateCommandBufferKHR", "cl_khr_command_buffer",
        0x9000, 0x800000);
    *(void **)&clCommandNDRangeKernelKHR = look_up(device, "clCommandNDRangeKernelKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    *(void **)&clReleaseCommandBufferKHR = look_up(device, "clReleaseCommandBufferKHR",
        "cl_khr_command_buffer", 0x9000, 0x800000);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &err);
    q = context ? clCreateCommandQueue(context, device, 0, &err) : NULL;
    if (!q) STOP(2, "no context or no queue: error %d\n", err);
}
