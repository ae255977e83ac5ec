clfuzz 1
k = kernel options="-cl-std=CL3.0 -w" code="""
typedef union { ushort m1[2]; ushort m2[2]; } U1_4;
typedef union { ushort m3[8]; uint m4[4]; } U2_4;
typedef union { uchar m7[16]; ushort m8[8]; } U4_4;
typedef union { uchar m11[4]; ushort m12[2]; } U5_4;
typedef struct { U5_4 m13; } S2_4;
typedef union { uint m14[2]; ushort m15[4]; } U6_4;
typedef struct { uint m16; uint m17[2]; uint m18; uint m19; } S3_4;
global uint kept1_4[128][5];
global U1_4 kept2_4 = {{83, 76}};
global U1_4 kept3_4;
global uint16 kept4_4[128];
constant U2_4 fixed1_4 = {{10, 78, 42, 19, 11, 102, 56, 121}};
global uint kept6_4 = 22;
global uint kept7_4 = 106;
global uint kept11_4;
global uint kept13_4 = 75;
constant S2_4 fixed2_4 = {{{30, 115, 68, 27}}};
global uint kept15_4 = 6;
global uint kept16_4 = 74;
global S3_4 kept19_4;
global S3_4 kept20_4 = {9};
kernel void test_4(global uint out[10896], const global uint in[128], local uint tile3[128], global short data2[128], local uint tile5[256], local uint tile7[256], local uint tile8[128], uint a, uint b) {
  local uint staged1[128];
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    uint x1 = kept1_4[i][1];
    global uint *tile1 = out + 0 + g * n;
    tile1[l] = l ^ n;
    event_t done1 = async_work_group_copy(staged1, in + g * n, (n + 1) / 2, 0);
    wait_group_events(1, &done1);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i + 128] = staged1[(i <= 3568815551u ? kept1_4[i][l % 5] : l) % ((n + 1) / 2)];
    uint array1[1];
    for (uint j1 = 0; j1 < 1; j1++) array1[j1] = j1;
    uint seen1 = tile1[n - 1];
    uint u1 = n;
    out[i + 256] = x1;
    out[i + 384] = array1[0];
    out[i + 512] = seen1;
    out[i + 640] = u1;
    out[i + 768] = tile1[l];
  }
  {
    uint x2 = (uint)kept3_4.m1[bitselect((uint)kept2_4.m2[g % 2], in[mad24(127u >> 8, (uint)kept3_4.m2[0] >> 8, n) % 128], 121u) % 2];
    global uint *tile2 = out + 896 + g * n;
    tile2[l] = (uint)convert_char_sat((uchar)255u);
    if (4u * g > 3) {
      out[i + 1024] = ((uint)mul_hi((ushort)g, (ushort)g) & 4) != 0 ? (uint)convert_int_sat(as_short((ushort)in[47])) : (uint)as_int((uint)1025u);
      x2 = x2 >> x2;
    }
    if (l == 0u) out[i + 1152] = i;
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i + 1280] = x2;
    out[i + 1408] = tile2[l];
  }
  {
    uint x3 = kept4_4[i].sa;
    uchar x4 = (uchar)4294967291u;
    double2 v1 = convert_double2(convert_uchar2_sat((short2)(as_short((ushort)x3), as_short((ushort)g))));
    tile3[l] = kept4_4[i].s8 + x3;
    barrier(CLK_LOCAL_MEM_FENCE);
    x3 = tile3[(l + 1) % n];
    uint seen2 = tile3[l / 2];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (b >= 1) x4 = add_sat(convert_uchar_sat(as_int((uint)x3)), select((uchar)seen2, x4, x4));
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i + 1536] = x3;
    out[i + 1664] = (uint)x4;
    out[i + 1792] = (uint)convert_int_rtn(v1.y);
    out[i + 1920] = (uint)convert_int_rtn(v1.x);
    out[i + 2048] = seen2;
    out[i + 2176] = tile3[l];
  }
  {
    uint x5 = b;
    U4_4 array2[1] = {{{45, 101, 64, 9, 25, 11, 78, 87, 117, 98, 30, 43, 31, 109, 91, 125}}};
    float array3[1];
    for (uint j2 = 0; j2 < 1; j2++) array3[j2] = convert_float((uchar)((uint)(uchar)l << array2[0].m7[kept7_4 % 16]));
    global uint *tile4 = out + 2304 + g * n;
    tile4[l] = b << (uint)array2[0].m8[(uint)convert_int_sat(array3[0]) % 8];
    for (uint j3 = 0; j3 < g / ((0u & (uint)63) + (uint)1) % 3; j3++) {
      for (uint j4 = 0; j4 < ((uint)array2[0].m8[i % 8] >> 1u) % 5; j4++) {
        if ((((uint)fixed1_4.m3[(uint)array2[0].m7[3] % 8] + (uint)array2[0].m7[1]) & 4) == 0) break;
      }
    }
    for (uint j5 = 0; j5 < (kept6_4 + g) % 5; j5++) array3[0] = convert_float((uchar)((uint)(uchar)((uint)(uchar)(uint)array2[0].m8[((uint)convert_int(array3[0]) ^ x5) % 8] + (uchar)a) ^ convert_uchar((uchar)in[51])));
    out[i + 2432] = (uint)convert_int(array3[0]);
    out[i + 2560] = x5;
    for (uint j6 = 0; j6 < 16; j6++) out[i + 2688 + j6 * 128] = (uint)array2[0].m7[j6];
    out[i + 4736] = (uint)convert_int_sat(array3[0]);
    out[i + 4864] = tile4[l];
  }
  {
    uint x9 = kept11_4;
    uint x10 = x9;
    for (uint j11 = 0; j11 < (n ^ 15u) % 3; j11++) {
      x10 += x10;
      for (uint j12 = 0; j12 < kept13_4 % 4; j12++) x9 ^= (8u ^ 4253967381u) >> x9;
      if (l <= 3) continue;
      x9 = (i % ((j11 & (uint)63) + (uint)1)) | (l + x9);
    }
    if (l != 0) out[i + 6144] = (128u | g) & (1u / ((l & (uint)63) + (uint)1));
    out[i + 6272] = x9;
    out[i + 6400] = x10;
  }
  {
    uint x11 = (uint)fixed2_4.m13.m11[g % 4];
    U6_4 s1 = {{x11, kept15_4 / (uint)9}};
    global uint *tile6 = out + 6528 + g * n;
    tile6[l] = (uint)min((uchar)kept15_4, (uchar)kept15_4);
    s1 = s1;
    s1 = s1;
    tile6[l] = (uint)mad_sat(as_int((uint)4294967295u), as_int((uint)kept16_4), (as_int((uint)kept16_4) >> 17) - (as_int((uint)kept15_4) >> 17));
    uint *table1[2] = {&s1.m14[l % 2], &x11};
    out[i + 6656] = *table1[mul24((uint)s1.m15[2] >> 8, x11 >> 8) % 2];
    out[i + 6784] = x11;
    out[i + 6912] = s1.m14[0];
    out[i + 7040] = s1.m14[1];
    out[i + 7168] = tile6[l];
  }
  {
    uint x15 = 32u;
    barrier(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (a != 3) {
      uint u3 = in[g % 16] & 3;
      out[i + 9216] = l <= 8 ? in[7] : a + u3;
    }
    out[i + 9344] = x15;
  }
  {
    uint x16 = kept20_4.m16 ^ a;
    U5_4 s2 = {{(uchar)n, 45, 73, convert_uchar_sat(as_int((uint)g))}};
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i + 9472] = (l ^ kept19_4.m18) | (x16 & 239u);
    out[i + 9600] = ((uint)s2.m12[(kept19_4.m16 >> kept20_4.m18) % 2] * (uint)s2.m12[(kept20_4.m16 + kept19_4.m19) % 2]) << (a + 1372714821u <= kept19_4.m17[0] ? g : (uint)s2.m12[0]);
    if (g > 0) x16 ^= (152u + (uint)s2.m11[0]) ^ (x16 << 27u);
    out[i + 9728] = x16;
    for (uint j13 = 0; j13 < 4; j13++) out[i + 9856 + j13 * 128] = (uint)s2.m11[j13];
  }
}
"""
b1 = buffer size=256 data=28
b2 = buffer size=43584 data=239
b3 = buffer size=5172 data=75
set_args k b2,b3,local:516,b1,local:1024,local:1032,local:516,0,256
launch k size=66 local=33
read b1 flush=yes
read b2
read b3
set_args k b2,b3,local:512,b1,local:1024,local:1028,local:520,1,5
launch k size=66 local=33 event=e4
read b1
read b2
set_args k b2,b3,local:512,b1,local:1024,local:1024,local:520,2,4
launch k size=66 local=33
read b1
read b2 event=e5
