clfuzz 1
k = kernel options="-cl-fast-relaxed-math" code="""
kernel void test_1(global uint out[10640], const global uint in[128]) {
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = in[(i + 16) % 128];
    short e1 = as_short((ushort)(((65535u >> (x1 & 9)) ^ -(uint)((x1 >> 6) & 1)) + ((x1 >> 7) & 1)));
    uint x2 = in[(i + 120) % 128];
    short e2 = as_short((ushort)(((x2 >> 16 >> (x2 & 9)) ^ -(uint)((x2 >> 6) & 1)) + ((x2 >> 7) & 1)));
    uint x3 = in[(i + 11) % 128];
    short e3 = as_short((ushort)(((65535u >> (x3 & 9)) ^ -(uint)((x3 >> 6) & 1)) + ((x3 >> 7) & 1)));
    ushort2 r1 = abs_diff((short2)(e1, e1), (short2)(e2, e3));
    out[i] = (uint)r1.y;
    out[i + 128] = (uint)r1.y;
    out[i + 256] = (uint)r1.hi;
    out[i + 384] = (uint)r1.odd;
  }
  {
    uint x5 = in[(i + 75) % 128];
    long e5 = as_long((ulong)(((18446744073709551615UL >> (x5 & 33)) ^ -(ulong)((x5 >> 6) & 1)) + ((x5 >> 7) & 1)));
    uint x6 = in[(i + 10) % 128];
    long e6 = as_long((ulong)(((18446744073709551615UL >> (x6 & 63)) ^ -(ulong)((x6 >> 6) & 1)) + ((x6 >> 7) & 1)));
    uint x7 = in[(i + 19) % 128];
    long e7 = as_long((ulong)(((18446744073709551615UL >> (x7 & 33)) ^ -(ulong)((x7 >> 6) & 1)) + ((x7 >> 7) & 1)));
    uint x8 = in[(i + 36) % 128];
    long e8 = as_long((ulong)(((18446744073709551615UL >> (x8 & 33)) ^ -(ulong)((x8 >> 6) & 1)) + ((x8 >> 7) & 1)));
    long16 r2 = mad_sat((long16)(e5, e7, e6, e7, e8, e5, e8, e6, e7, e6, e8, e5, e6, e8, e5, e5), (long16)(e6, e8, e6, e5, e7, e6, e8, e6, e7, e5, e8, e5, e5, e6, e8, e5), (long16)(e7, e5, e6, e7, e5, e6, e6, e5, e6, e8, e7, e7, e6, e6, e7, e5));
    out[i + 512] = (uint)(r2.s2 >> 32);
    out[i + 640] = (uint)(r2.s1 >> 32);
    out[i + 768] = (uint)(r2.s5 >> 32);
    out[i + 896] = (uint)(r2.s9 >> 32);
  }
  {
    uint x9 = in[(i + 81) % 128];
    uint e9 = (uint)(((4294967295u >> (x9 & 17)) ^ -(uint)((x9 >> 6) & 1)) + ((x9 >> 7) & 1));
    uint x10 = in[(i + 40) % 128];
    uint e10 = (uint)(((x10 >> 0 >> (x10 & 31)) ^ -(uint)((x10 >> 6) & 1)) + ((x10 >> 7) & 1));
    uint x11 = in[(i + 106) % 128];
    uint e11 = (uint)(((4294967295u >> (x11 & 31)) ^ -(uint)((x11 >> 6) & 1)) + ((x11 >> 7) & 1));
    uint r3 = clamp(e9, min(e10, e11), e11);
    out[i + 1024] = (uint)r3;
  }
  {
    uint x13 = in[(i + 12) % 128];
    int e13 = as_int((uint)(((x13 >> 0 >> (x13 & 17)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1)));
    uint x14 = in[(i + 37) % 128];
    int e14 = as_int((uint)(((x14 >> 0 >> (x14 & 17)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1)));
    uint x16 = in[(i + 118) % 128];
    int e16 = as_int((uint)(((x16 >> 0 >> (x16 & 17)) ^ -(uint)((x16 >> 6) & 1)) + ((x16 >> 7) & 1)));
    int3 r4 = popcount((int3)(e13, e16, e14));
    out[i + 1152] = (uint)r4.y;
    out[i + 1280] = (uint)r4.z;
    out[i + 1408] = (uint)r4.z;
    out[i + 1536] = (uint)r4.y;
  }
  {
    uint x17 = in[(i + 27) % 128];
    ushort e17 = (ushort)(((65535u >> (x17 & 9)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1));
    uint x18 = in[(i + 27) % 128];
    ushort e18 = (ushort)(((65535u >> (x18 & 9)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1));
    uint x19 = in[(i + 35) % 128];
    ushort e19 = (ushort)(((x19 >> 16 >> (x19 & 9)) ^ -(uint)((x19 >> 6) & 1)) + ((x19 >> 7) & 1));
    uint x20 = in[(i + 94) % 128];
    ushort e20 = (ushort)(((65535u >> (x20 & 15)) ^ -(uint)((x20 >> 6) & 1)) + ((x20 >> 7) & 1));
    ushort16 r5 = popcount((ushort16)(e17, e17, e20, e19, e18, e19, e18, e18, e17, e20, e17, e19, e19, e20, e20, e18));
    out[i + 1664] = (uint)r5.sc;
    out[i + 1792] = (uint)r5.s8;
    out[i + 1920] = (uint)r5.sc;
    out[i + 2048] = (uint)r5.s0;
  }
  {
    uint x21 = in[(i + 58) % 128];
    uint e21 = (uint)(((4294967295u >> (x21 & 17)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1));
    uint x22 = in[(i + 42) % 128];
    uint e22 = (uint)(((4294967295u >> (x22 & 17)) ^ -(uint)((x22 >> 6) & 1)) + ((x22 >> 7) & 1));
    uint x23 = in[(i + 32) % 128];
    uint e23 = (uint)(((4294967295u >> (x23 & 17)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1));
    uint x24 = in[(i + 110) % 128];
    uint e24 = (uint)(((4294967295u >> (x24 & 17)) ^ -(uint)((x24 >> 6) & 1)) + ((x24 >> 7) & 1));
    uint8 r6 = bitselect((uint8)(e21, e21, e24, e24, e22, e24, e22, e23), (uint8)(e22, e22, e23, e22, e23, e21, e21, e24), (uint8)(e23, e24, e21, e21, e24, e24, e23, e23));
    out[i + 2176] = r6.s1;
    out[i + 2304] = r6.s3;
    out[i + 2432] = r6.s3;
    out[i + 2560] = r6.s2;
  }
  {
    uint x25 = in[(i + 4) % 128];
    uint e25 = (uint)(((x25 >> 0 >> (x25 & 31)) ^ -(uint)((x25 >> 6) & 1)) + ((x25 >> 7) & 1));
    uint x26 = in[(i + 121) % 128];
    uint e26 = (uint)(((x26 >> 0 >> (x26 & 17)) ^ -(uint)((x26 >> 6) & 1)) + ((x26 >> 7) & 1));
    uint x27 = in[(i + 63) % 128];
    uint e27 = (uint)(((4294967295u >> (x27 & 17)) ^ -(uint)((x27 >> 6) & 1)) + ((x27 >> 7) & 1));
    uint x28 = in[(i + 50) % 128];
    uint e28 = (uint)(((x28 >> 0 >> (x28 & 17)) ^ -(uint)((x28 >> 6) & 1)) + ((x28 >> 7) & 1));
    uint16 r7 = add_sat((uint16)(e25, e28, e26, e25, e27, e28, e27, e27, e25, e28, e28, e27, e25, e28, e27, e28), (uint16)(e26, e26, e27, e27, e28, e25, e28, e25, e27, e26, e28, e26, e27, e28, e27, e28));
    out[i + 2688] = r7.s4;
    out[i + 2816] = r7.sc;
    out[i + 2944] = r7.sc;
    out[i + 3072] = r7.s9;
  }
  {
    uint x29 = in[(i + 83) % 128];
    short e29 = as_short((ushort)(((x29 >> 16 >> (x29 & 9)) ^ -(uint)((x29 >> 6) & 1)) + ((x29 >> 7) & 1)));
    uint x30 = in[(i + 123) % 128];
    short e30 = as_short((ushort)(((x30 >> 16 >> (x30 & 9)) ^ -(uint)((x30 >> 6) & 1)) + ((x30 >> 7) & 1)));
    uint x31 = in[(i + 2) % 128];
    short e31 = as_short((ushort)(((65535u >> (x31 & 9)) ^ -(uint)((x31 >> 6) & 1)) + ((x31 >> 7) & 1)));
    uint x32 = in[(i + 29) % 128];
    short e32 = as_short((ushort)(((x32 >> 16 >> (x32 & 9)) ^ -(uint)((x32 >> 6) & 1)) + ((x32 >> 7) & 1)));
    short4 r8 = (short4)(e29, e29, e32, e32) >> (short4)(e30, e32, e32, e31);
    out[i + 3200] = (uint)r8.w;
    out[i + 3328] = (uint)r8.w;
    out[i + 3456] = (uint)r8.z;
    out[i + 3584] = (uint)r8.y;
  }
  {
    uint x33 = in[(i + 79) % 128];
    short e33 = as_short((ushort)(((65535u >> (x33 & 9)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1)));
    ushort2 r9 = convert_ushort2_sat((short2)(e33, e33));
    out[i + 3712] = (uint)r9.y;
    out[i + 3840] = (uint)r9.x;
    out[i + 3968] = (uint)r9.y;
    out[i + 4096] = (uint)r9.x;
  }
  {
    uint x37 = 2897915756u;
    uint e37 = (uint)(((4294967295u >> (x37 & 31)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1));
    uint x38 = 3450977784u;
    uint e38 = (uint)(((x38 >> 0 >> (x38 & 17)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1));
    ulong r10 = upsample(e37, e38);
    out[i + 4224] = (uint)r10;
    out[i + 4352] = (uint)(r10 >> 32);
  }
  {
    uint x41 = 2188601769u;
    int e41 = as_int((uint)(((4294967295u >> (x41 & 17)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1)));
    uint x42 = 1330631358u;
    int e42 = as_int((uint)(((4294967295u >> (x42 & 17)) ^ -(uint)((x42 >> 6) & 1)) + ((x42 >> 7) & 1)));
    uint r11 = abs_diff(e41, e42);
    out[i + 4480] = (uint)r11;
  }
  {
    uint x45 = 3294587144u;
    long e45 = as_long((ulong)(((18446744073709551615UL >> (x45 & 33)) ^ -(ulong)((x45 >> 6) & 1)) + ((x45 >> 7) & 1)));
    uint x46 = 2113454541u;
    long e46 = as_long((ulong)(((18446744073709551615UL >> (x46 & 33)) ^ -(ulong)((x46 >> 6) & 1)) + ((x46 >> 7) & 1)));
    uint x47 = 4077878890u;
    long e47 = as_long((ulong)(((18446744073709551615UL >> (x47 & 63)) ^ -(ulong)((x47 >> 6) & 1)) + ((x47 >> 7) & 1)));
    uint x48 = 3330953862u;
    long e48 = as_long((ulong)((((x48 * 11400714819323198485UL) >> (x48 & 63)) ^ -(ulong)((x48 >> 6) & 1)) + ((x48 >> 7) & 1)));
    long8 r12 = rotate((long8)(e45, e48, e45, e47, e46, e46, e48, e46), (long8)(e46, e46, e47, e48, e47, e47, e48, e46));
    out[i + 4608] = (uint)r12.s6;
    out[i + 4736] = (uint)(r12.s6 >> 32);
    out[i + 4864] = (uint)(r12.s7 >> 32);
    out[i + 4992] = (uint)(r12.s6 >> 32);
  }
  {
    uint x49 = in[(i + 94) % 128];
    short e49 = as_short((ushort)(((65535u >> (x49 & 15)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1)));
    uint x50 = in[(i + 7) % 128];
    short e50 = as_short((ushort)(((65535u >> (x50 & 15)) ^ -(uint)((x50 >> 6) & 1)) + ((x50 >> 7) & 1)));
    uint x51 = in[(i + 65) % 128];
    short e51 = as_short((ushort)(((65535u >> (x51 & 15)) ^ -(uint)((x51 >> 6) & 1)) + ((x51 >> 7) & 1)));
    uint x52 = in[(i + 61) % 128];
    short e52 = as_short((ushort)(((65535u >> (x52 & 9)) ^ -(uint)((x52 >> 6) & 1)) + ((x52 >> 7) & 1)));
    short4 r13 = max((short4)(e49, e51, e51, e52), (short4)(e50, e51, e52, e50));
    out[i + 5120] = (uint)r13.x;
    out[i + 5248] = (uint)r13.w;
    out[i + 5376] = (uint)r13.y;
    out[i + 5504] = (uint)r13.y;
  }
  {
    uint x53 = in[(i + 112) % 128];
    long e53 = as_long((ulong)(((18446744073709551615UL >> (x53 & 33)) ^ -(ulong)((x53 >> 6) & 1)) + ((x53 >> 7) & 1)));
    uint x54 = in[(i + 30) % 128];
    long e54 = as_long((ulong)((((x54 * 11400714819323198485UL) >> (x54 & 63)) ^ -(ulong)((x54 >> 6) & 1)) + ((x54 >> 7) & 1)));
    uint x55 = in[(i + 105) % 128];
    long e55 = as_long((ulong)(((18446744073709551615UL >> (x55 & 33)) ^ -(ulong)((x55 >> 6) & 1)) + ((x55 >> 7) & 1)));
    long3 r14 = max((long3)(e53, e55, e55), (long3)(e54, e55, e54));
    out[i + 5632] = (uint)r14.z;
    out[i + 5760] = (uint)r14.y;
    out[i + 5888] = (uint)r14.z;
    out[i + 6016] = (uint)(r14.y >> 32);
  }
  {
    uint x57 = in[(i + 62) % 128];
    uint e57 = (uint)(((4294967295u >> (x57 & 17)) ^ -(uint)((x57 >> 6) & 1)) + ((x57 >> 7) & 1));
    uint r15 = clz(e57);
    out[i + 6144] = (uint)r15;
  }
  {
    uint x61 = in[(i + 111) % 128];
    ulong e61 = (ulong)(((18446744073709551615UL >> (x61 & 33)) ^ -(ulong)((x61 >> 6) & 1)) + ((x61 >> 7) & 1));
    uint x62 = in[(i + 9) % 128];
    ulong e62 = (ulong)(((18446744073709551615UL >> (x62 & 33)) ^ -(ulong)((x62 >> 6) & 1)) + ((x62 >> 7) & 1));
    uint x64 = in[(i + 35) % 128];
    ulong e64 = (ulong)((((x64 * 11400714819323198485UL) >> (x64 & 33)) ^ -(ulong)((x64 >> 6) & 1)) + ((x64 >> 7) & 1));
    ulong4 r16 = rotate((ulong4)(e61, e64, e64, e62), (ulong4)(e62, e62, e62, e62));
    out[i + 6272] = (uint)r16.w;
    out[i + 6400] = (uint)r16.w;
    out[i + 6528] = (uint)r16.y;
    out[i + 6656] = (uint)r16.x;
  }
  {
    uint x65 = 2156497472u;
    uint e65 = (uint)(((4294967295u >> (x65 & 17)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = 1112204097u;
    uint e66 = (uint)(((4294967295u >> (x66 & 17)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    uint x68 = 2168242665u;
    uint e68 = (uint)(((4294967295u >> (x68 & 31)) ^ -(uint)((x68 >> 6) & 1)) + ((x68 >> 7) & 1));
    uint2 r17 = rotate((uint2)(e65, e66), (uint2)(e66, e68));
    out[i + 6784] = r17.x;
    out[i + 6912] = r17.y;
    out[i + 7040] = r17.x;
    out[i + 7168] = r17.y;
  }
  {
    uint x69 = 2595079511u;
    ulong e69 = (ulong)(((18446744073709551615UL >> (x69 & 33)) ^ -(ulong)((x69 >> 6) & 1)) + ((x69 >> 7) & 1));
    uint x70 = 3003413990u;
    ulong e70 = (ulong)((((x70 * 11400714819323198485UL) >> (x70 & 33)) ^ -(ulong)((x70 >> 6) & 1)) + ((x70 >> 7) & 1));
    uint x71 = 2755245841u;
    ulong e71 = (ulong)(((18446744073709551615UL >> (x71 & 33)) ^ -(ulong)((x71 >> 6) & 1)) + ((x71 >> 7) & 1));
    uint x72 = 2411693900u;
    ulong e72 = (ulong)((((x72 * 11400714819323198485UL) >> (x72 & 33)) ^ -(ulong)((x72 >> 6) & 1)) + ((x72 >> 7) & 1));
    ulong16 r18 = (ulong16)(e69, e71, e72, e72, e72, e69, e72, e71, e69, e72, e70, e71, e71, e72, e71, e71) - (ulong16)(e70, e69, e70, e71, e69, e72, e69, e69, e69, e69, e70, e72, e71, e71, e72, e72);
    out[i + 7296] = (uint)(r18.se >> 32);
    out[i + 7424] = (uint)r18.se;
    out[i + 7552] = (uint)(r18.s9 >> 32);
    out[i + 7680] = (uint)(r18.s7 >> 32);
  }
  {
    uint x73 = in[(i + 39) % 128];
    ulong e73 = (ulong)(((18446744073709551615UL >> (x73 & 63)) ^ -(ulong)((x73 >> 6) & 1)) + ((x73 >> 7) & 1));
    uint x74 = in[(i + 51) % 128];
    ulong e74 = (ulong)(((18446744073709551615UL >> (x74 & 33)) ^ -(ulong)((x74 >> 6) & 1)) + ((x74 >> 7) & 1));
    ulong r19 = rhadd(e73, e74);
    out[i + 7808] = (uint)r19;
    out[i + 7936] = (uint)(r19 >> 32);
  }
  {
    uint x77 = in[(i + 110) % 128];
    uint e77 = (uint)(((x77 >> 0 >> (x77 & 17)) ^ -(uint)((x77 >> 6) & 1)) + ((x77 >> 7) & 1));
    uint x78 = in[(i + 43) % 128];
    uint e78 = (uint)(((x78 >> 0 >> (x78 & 17)) ^ -(uint)((x78 >> 6) & 1)) + ((x78 >> 7) & 1));
    uint x79 = in[(i + 27) % 128];
    uint e79 = (uint)(((4294967295u >> (x79 & 17)) ^ -(uint)((x79 >> 6) & 1)) + ((x79 >> 7) & 1));
    uint x80 = in[(i + 87) % 128];
    uint e80 = (uint)(((4294967295u >> (x80 & 31)) ^ -(uint)((x80 >> 6) & 1)) + ((x80 >> 7) & 1));
    uint4 r20 = (uint4)(e77, e79, e79, e79) << (uint4)(e78, e78, e80, e80);
    out[i + 8064] = r20.y;
    out[i + 8192] = r20.x;
    out[i + 8320] = r20.w;
    out[i + 8448] = r20.z;
  }
  {
    uint x81 = 1879432968u;
    ulong e81 = (ulong)((((x81 * 11400714819323198485UL) >> (x81 & 63)) ^ -(ulong)((x81 >> 6) & 1)) + ((x81 >> 7) & 1));
    uint x82 = 2758712102u;
    ulong e82 = (ulong)(((18446744073709551615UL >> (x82 & 33)) ^ -(ulong)((x82 >> 6) & 1)) + ((x82 >> 7) & 1));
    uint x83 = 406170281u;
    ulong e83 = (ulong)(((18446744073709551615UL >> (x83 & 63)) ^ -(ulong)((x83 >> 6) & 1)) + ((x83 >> 7) & 1));
    uint x84 = 3885801753u;
    ulong e84 = (ulong)(((18446744073709551615UL >> (x84 & 33)) ^ -(ulong)((x84 >> 6) & 1)) + ((x84 >> 7) & 1));
    ulong2 r21 = rhadd((ulong2)(e81, e83), (ulong2)(e82, e84));
    out[i + 8576] = (uint)(r21.even >> 32);
    out[i + 8704] = (uint)(r21.x >> 32);
    out[i + 8832] = (uint)r21.y;
    out[i + 8960] = (uint)(r21.x >> 32);
  }
  {
    uint x85 = in[(i + 21) % 128];
    uchar e85 = (uchar)(((255u >> (x85 & 5)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1));
    uint x86 = in[(i + 118) % 128];
    uchar e86 = (uchar)(((255u >> (x86 & 7)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1));
    uint x87 = in[(i + 77) % 128];
    uchar e87 = (uchar)(((255u >> (x87 & 5)) ^ -(uint)((x87 >> 6) & 1)) + ((x87 >> 7) & 1));
    uint x88 = in[(i + 120) % 128];
    uchar e88 = (uchar)(((255u >> (x88 & 7)) ^ -(uint)((x88 >> 6) & 1)) + ((x88 >> 7) & 1));
    uchar16 r22 = select((uchar16)(e85, e88, e85, e88, e86, e87, e87, e85, e87, e87, e88, e86, e85, e87, e87, e88), (uchar16)(e86, e85, e86, e86, e85, e86, e85, e88, e88, e87, e86, e88, e86, e88, e85, e88), (uchar16)(e87, e87, e85, e88, e85, e88, e87, e87, e85, e85, e87, e87, e88, e88, e85, e88));
    out[i + 9088] = (uint)r22.s7;
    out[i + 9216] = (uint)r22.sb;
    out[i + 9344] = (uint)r22.s7;
    out[i + 9472] = (uint)r22.s5;
  }
  {
    uint x89 = in[(i + 122) % 128];
    short e89 = as_short((ushort)(((65535u >> (x89 & 9)) ^ -(uint)((x89 >> 6) & 1)) + ((x89 >> 7) & 1)));
    uint x90 = in[(i + 49) % 128];
    short e90 = as_short((ushort)(((65535u >> (x90 & 9)) ^ -(uint)((x90 >> 6) & 1)) + ((x90 >> 7) & 1)));
    uint x91 = in[(i + 115) % 128];
    short e91 = as_short((ushort)(((x91 >> 16 >> (x91 & 9)) ^ -(uint)((x91 >> 6) & 1)) + ((x91 >> 7) & 1)));
    short2 r23 = add_sat((short2)(e89, e89), (short2)(e90, e91));
    out[i + 9600] = (uint)r23.even;
    out[i + 9728] = (uint)r23.x;
    out[i + 9856] = (uint)r23.x;
    out[i + 9984] = (uint)r23.x;
  }
  {
    uint x93 = in[(i + 61) % 128];
    ulong e93 = (ulong)(((18446744073709551615UL >> (x93 & 33)) ^ -(ulong)((x93 >> 6) & 1)) + ((x93 >> 7) & 1));
    uint x94 = in[(i + 16) % 128];
    ulong e94 = (ulong)((((x94 * 11400714819323198485UL) >> (x94 & 33)) ^ -(ulong)((x94 >> 6) & 1)) + ((x94 >> 7) & 1));
    uint x95 = in[(i + 15) % 128];
    ulong e95 = (ulong)((((x95 * 11400714819323198485UL) >> (x95 & 63)) ^ -(ulong)((x95 >> 6) & 1)) + ((x95 >> 7) & 1));
    uint x96 = in[(i + 43) % 128];
    ulong e96 = (ulong)(((18446744073709551615UL >> (x96 & 33)) ^ -(ulong)((x96 >> 6) & 1)) + ((x96 >> 7) & 1));
    ulong2 r24 = sub_sat((ulong2)(e93, e95), (ulong2)(e94, e96));
    out[i + 10112] = (uint)r24.x;
    out[i + 10240] = (uint)(r24.lo >> 32);
    out[i + 10368] = (uint)r24.x;
    out[i + 10496] = (uint)r24.x;
  }
}
"""
b1 = buffer size=3 data=177
b2 = buffer size=42560 data=43
b3 = buffer size=1537 data=32
set_args k b2,b3
launch k size=6,4 local=2,1 event=e4
read b1 event=e5
read b2 event=e6
read b3 event=e7
