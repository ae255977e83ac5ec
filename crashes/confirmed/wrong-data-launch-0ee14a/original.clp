clfuzz 1
k = kernel code="""
typedef struct { uint m1[1]; uint m2[1]; uint m3; uint m4; } S1_1;
typedef struct { uint m5[1]; S1_1 m6[3]; S1_1 m7[1]; S1_1 m8; } S2_1;
kernel void test_1(global uint out[656], constant S2_1 given1[12], uint a, uint b) {
  local uint tile1[256];
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    uint x1 = l;
    tile1[n + l] = i;
    tile1[l] = 127u + tile1[n + l];
    tile1[l] = (uint)convert_int_rtp(convert_float((uchar)x1) * (float)0.25f - convert_float((uchar)g)) - (l < 2 ? 6143u : 64u);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen1 = tile1[46u % n];
    seen1 *= (given1[0u * seen1 % 12].m8.m4 - 2u) & (3u * b);
    x1 = (uint)convert_int_rtp(convert_float((uchar)i) * (float)0.25f - convert_float((uchar)((uint)(uchar)tile1[n + l] + (uchar)tile1[n + l])));
    seen1 += tile1[0];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (n + b != 1) {
      uint j1 = n % 4;
      do {
        j1++;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        tile1[l] *= 2u;
        uint j2 = 3u;
        do {
          j2++;
          out[i] += (g + seen1) >> j2;
        } while (j2 < 3);
      } while (j1 < 3);
    }
    seen1 -= (x1 ^ seen1) & (253u + seen1);
    if (a * g <= 2 || i > 1718) x1 = (uint)convert_int_rtp(convert_float((uchar)((uint)(uchar)i ^ (uchar)b)) * convert_float((uchar)((uint)(uchar)x1 ^ (uchar)x1)) + convert_float((uchar)((uint)(uchar)seen1 - (uchar)n)));
    out[i + 128] = x1;
    out[i + 256] = tile1[n + l];
    out[i + 384] = seen1;
    out[i + 512] = tile1[l];
  }
}
"""
b1 = buffer size=256 data=226
b2 = buffer size=2624 data=53
b3 = buffer size=1008 data=56
set_args k b2,b3,4,0
launch k size=128 local=128
read b1
read b2
read b3 event=e4
