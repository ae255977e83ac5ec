/* Commands on buffers, with no kernel. The argument is how many MiB of new data it writes first. */
#include "application.h"

int main(int count, char **words)
{
    enum { SIZE = 1 << 20 };
    start();
    cl_int *numbers = counting(SIZE / 4);
    cl_mem first = BUFFER(SIZE, numbers), second = BUFFER(SIZE, numbers);
    for (int round = 0; count > 1 && round < atoi(words[1]); round++) {
        for (int i = 0; i < SIZE / 4; i++)
            numbers[i]++;
        WRITE(first, SIZE, numbers);
    }
    clEnqueueWriteBuffer(queue, first, CL_TRUE, 4096, 8, "new data", 0, NULL, NULL); /* wrong-data */
    clEnqueueFillBuffer(queue, second, numbers, 4, 4096, 64, 0, NULL, NULL); /* crash */
    clEnqueueCopyBuffer(queue, first, second, 0, 8192, 8192, 0, NULL, NULL); /* hang */
    for (int round = 0; round < 8; round++)
        READ(second, SIZE, numbers);
    puts("done");
}
