kernel void weave(global uint *to, uchar shift, global const uint *first, local uint *words,
                  global const uint *second, uint8 salt, local uchar *bytes) {
    size_t id = get_global_id(0), own = get_local_id(0), opposite = get_local_size(0) - 1 - own;
    words[own] = first[id];
    bytes[own] = (uchar)second[id];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    to[id] = (words[opposite] >> (shift & 7)) + bytes[opposite] + (salt.s0 ^ salt.s7);
}
