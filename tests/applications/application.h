/* What the small applications share. Few of them check their results: the judge has to. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARG(kernel, index, value) clSetKernelArg(kernel, index, sizeof(value), &(value))
#define LAUNCH(queue, kernel, items) \
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){items}, NULL, 0, NULL, NULL)
#define READ(buffer, size, host) clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL)
#define WRITE(buffer, size, host) clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL)
#define BUFFER(size, host) clCreateBuffer(context, (host) ? CL_MEM_COPY_HOST_PTR : 0, size, host, NULL)

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline void start(void)
{
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        exit(9);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
}

static inline cl_program build(const char *source, const char *options)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, options, NULL, NULL))
        exit(8);
    return program;
}

static inline cl_int *counting(size_t count)
{
    cl_int *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = i % 100003 + 1;
    return numbers;
}
