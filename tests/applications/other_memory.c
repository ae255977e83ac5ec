/* Images, SVM and USM, used rightly. */
#include "application.h"

#include <CL/cl_ext.h>

#define EXTENSION(name) ((__typeof__(&name))clGetExtensionFunctionAddressForPlatform(platform, #name))

enum { COUNT = 64, SIZE = 4 * COUNT };

static void image_with_pitches(cl_int *numbers)
{
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_image_desc about = {CL_MEM_OBJECT_IMAGE2D, 5, 4, .image_row_pitch = 32};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &about, numbers, NULL);
    size_t origin[] = {1, 1, 0}, region[] = {4, 3, 1}, pitch;
    cl_int *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, origin, region, &pitch,
                                       NULL, 0, NULL, NULL, NULL);
    mapped[pitch / 4] = -1;
    clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL);
    clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 24, 0, numbers, 0, NULL, NULL);
}

int main(void)
{
    start();
    cl_platform_id platform;
    clGetPlatformIDs(1, &platform, NULL);
    cl_program program = build("kernel void add(global int *a) { a[get_global_id(0)] += 3; }\n"
                               "kernel void chase(global ulong *a) { *(global int *)a[0] = 1; }", "");
    cl_kernel add = clCreateKernel(program, "add", NULL), chase = clCreateKernel(program, "chase", NULL);
    cl_int *numbers = counting(COUNT), *shared = clSVMAlloc(context, CL_MEM_READ_WRITE, SIZE, 0);
    image_with_pitches(numbers);

    clEnqueueSVMMemcpy(queue, CL_FALSE, shared, numbers, SIZE, 0, NULL, NULL);
    clSetKernelArgSVMPointer(add, 0, shared);
    LAUNCH(queue, add, COUNT);
    clEnqueueSVMMemcpy(queue, CL_TRUE, numbers, shared, SIZE, 0, NULL, NULL);
    clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, shared, SIZE, 0, NULL, NULL);
    *(cl_int **)shared = shared + 8;
    clEnqueueSVMUnmap(queue, shared, 0, NULL, NULL);
    clSetKernelArgSVMPointer(chase, 0, shared);
    LAUNCH(queue, chase, 1);

    void *unified = EXTENSION(clDeviceMemAllocINTEL)(context, device, NULL, SIZE, 0, NULL);
    EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_FALSE, unified, numbers, SIZE, 0, NULL, NULL);
    EXTENSION(clSetKernelArgMemPointerINTEL)(add, 0, unified);
    LAUNCH(queue, add, COUNT);
    EXTENSION(clEnqueueMemcpyINTEL)(queue, CL_TRUE, numbers, unified, SIZE, 0, NULL, NULL);
    EXTENSION(clMemBlockingFreeINTEL)(context, unified);
}
