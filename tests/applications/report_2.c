/* The global size is taken for an end index. */
#include "application.h"

int main(void)
{
    start();
    cl_kernel add = clCreateKernel(
        build("kernel void add(global const int *a, global int *sum) {\n"
              "  sum[get_global_id(0)] += a[get_global_id(0)];\n"
              "}", ""),
        "add", NULL);
    cl_int *numbers = counting(1000);
    cl_mem a = BUFFER(4000, numbers), sum = BUFFER(4000, numbers);
    ARG(add, 0, a), ARG(add, 1, sum);
    clEnqueueNDRangeKernel(queue, add, 1, &(size_t){5}, &(size_t){1000}, NULL, 0, NULL, NULL); /* here */
    READ(sum, 4000, numbers);
    clReleaseMemObject(a);
    clReleaseMemObject(sum);
}
