kernel void spread(global uint *low, uchar a, ulong b, ushort c, uint d, uchar e, uchar f, ulong g,
                   global const uint *first, ushort h, uint j, uchar k, global const uint *second,
                   ulong l, uchar m, uint n, ushort o, global uint *high) {
    size_t i = get_global_id(0);
    ulong key = a + 3 * b + 5ul * c + 7ul * d + 9ul * e + 11ul * f + 13 * g
        + 15ul * h + 17ul * j + 19ul * k + 21 * l + 23ul * m + 25ul * n + 27ul * o;
    low[i] = first[i] + (uint)key;
    high[i] ^= (second ? second[i] : 0) ^ (uint)(key >> 32);
}
