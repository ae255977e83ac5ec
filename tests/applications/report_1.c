/* Ever larger buffers are written whole, and a kernel picks from all over each.
   The arguments are the first size, the last and the step, in MiB. */
#include "application.h"

int main(int count, char **words)
{
    size_t first = count > 3 ? atoi(words[1]) : 4, last = count > 3 ? atoi(words[2]) : 272;
    start();
    cl_kernel pick = clCreateKernel(
        build("kernel void pick(global const int *all, global int *some, int step) {\n"
              "  some[get_global_id(0)] = all[get_global_id(0) * step + step - 1];\n"
              "}", ""),
        "pick", NULL);
    cl_int some[16];
    cl_mem picked = BUFFER(sizeof some, NULL);
    for (size_t size = first << 20; size <= last << 20; size += (count > 3 ? atoi(words[3]) : 4) << 20) {
        cl_int *numbers = counting(size / 4), step = size / 4 / 16;
        cl_mem all = BUFFER(size, NULL);
        WRITE(all, size, numbers);
        ARG(pick, 0, all), ARG(pick, 1, picked), ARG(pick, 2, step);
        LAUNCH(queue, pick, 16);
        READ(picked, sizeof some, some);
        clReleaseMemObject(all);
        free(numbers);
    }
}
