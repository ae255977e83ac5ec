clfuzz 1
k = kernel code="""
kernel void test_1(global uint out[11024], const global uint in[128]) {
  uint i = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + (get_global_id(1) - get_global_offset(1))) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = in[(i + 27) % 128];
    ulong e1 = (ulong)(((18446744073709551615UL >> (x1 & 33)) ^ -(ulong)((x1 >> 6) & 1)) + ((x1 >> 7) & 1));
    uint x2 = in[(i + 49) % 128];
    ulong e2 = (ulong)(((18446744073709551615UL >> (x2 & 33)) ^ -(ulong)((x2 >> 6) & 1)) + ((x2 >> 7) & 1));
    ulong3 r1 = min((ulong3)(e1, e2, e2), (ulong3)(e2, e2, e1));
    out[i] = (uint)(r1.z >> 32);
    out[i + 128] = (uint)r1.z;
    out[i + 256] = (uint)(r1.x >> 32);
    out[i + 384] = (uint)(r1.x >> 32);
  }
  {
    uint x5 = in[(i + 84) % 128];
    char e5 = as_char((uchar)(((x5 >> 24 >> (x5 & 5)) ^ -(uint)((x5 >> 6) & 1)) + ((x5 >> 7) & 1)));
    uint x6 = in[(i + 60) % 128];
    char e6 = as_char((uchar)(((255u >> (x6 & 5)) ^ -(uint)((x6 >> 6) & 1)) + ((x6 >> 7) & 1)));
    uint x7 = in[(i + 54) % 128];
    char e7 = as_char((uchar)(((x7 >> 24 >> (x7 & 5)) ^ -(uint)((x7 >> 6) & 1)) + ((x7 >> 7) & 1)));
    uint x8 = in[(i + 0) % 128];
    char e8 = as_char((uchar)(((x8 >> 24 >> (x8 & 5)) ^ -(uint)((x8 >> 6) & 1)) + ((x8 >> 7) & 1)));
    char16 r2 = popcount((char16)(e5, e5, e8, e5, e5, e6, e6, e8, e6, e7, e8, e5, e8, e7, e7, e7));
    out[i + 512] = (uint)r2.sa;
    out[i + 640] = (uint)r2.s4;
    out[i + 768] = (uint)r2.sd;
    out[i + 896] = (uint)r2.sb;
  }
  {
    uint x9 = in[(i + 31) % 128];
    ushort e9 = (ushort)(((x9 >> 16 >> (x9 & 15)) ^ -(uint)((x9 >> 6) & 1)) + ((x9 >> 7) & 1));
    uint x10 = in[(i + 10) % 128];
    ushort e10 = (ushort)(((65535u >> (x10 & 15)) ^ -(uint)((x10 >> 6) & 1)) + ((x10 >> 7) & 1));
    uint x11 = in[(i + 32) % 128];
    ushort e11 = (ushort)(((65535u >> (x11 & 15)) ^ -(uint)((x11 >> 6) & 1)) + ((x11 >> 7) & 1));
    uint x12 = in[(i + 111) % 128];
    ushort e12 = (ushort)(((65535u >> (x12 & 9)) ^ -(uint)((x12 >> 6) & 1)) + ((x12 >> 7) & 1));
    short8 r3 = convert_short8_sat((ushort8)(e9, e12, e10, e12, e10, e11, e11, e10));
    out[i + 1024] = (uint)r3.s5;
    out[i + 1152] = (uint)r3.s6;
    out[i + 1280] = (uint)r3.s1;
    out[i + 1408] = (uint)r3.s6;
  }
  {
    uint x13 = 2283842148u;
    uint e13 = (uint)(((x13 >> 0 >> (x13 & 17)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1));
    uint x14 = 881742024u;
    uint e14 = (uint)(((4294967295u >> (x14 & 31)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1));
    long3 r4 = convert_long3_sat((uint3)(e13, e14, e14));
    out[i + 1536] = (uint)r4.z;
    out[i + 1664] = (uint)r4.x;
    out[i + 1792] = (uint)r4.x;
    out[i + 1920] = (uint)(r4.y >> 32);
  }
  {
    uint x17 = in[(i + 22) % 128];
    short e17 = as_short((ushort)(((x17 >> 16 >> (x17 & 9)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1)));
    uint x18 = in[(i + 73) % 128];
    short e18 = as_short((ushort)(((65535u >> (x18 & 9)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1)));
    short3 r5 = hadd((short3)(e17, e17, e17), (short3)(e18, e17, e18));
    out[i + 2048] = (uint)r5.z;
    out[i + 2176] = (uint)r5.y;
    out[i + 2304] = (uint)r5.y;
    out[i + 2432] = (uint)r5.y;
  }
  {
    uint x21 = 203961341u;
    char e21 = as_char((uchar)(((x21 >> 24 >> (x21 & 5)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1)));
    uint x23 = 1794081827u;
    char e23 = as_char((uchar)(((255u >> (x23 & 5)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1)));
    char3 r6 = popcount((char3)(e21, e23, e21));
    out[i + 2560] = (uint)r6.z;
    out[i + 2688] = (uint)r6.z;
    out[i + 2816] = (uint)r6.x;
    out[i + 2944] = (uint)r6.x;
  }
  {
    uint x25 = 3079242971u;
    int e25 = as_int((uint)(((4294967295u >> (x25 & 31)) ^ -(uint)((x25 >> 6) & 1)) + ((x25 >> 7) & 1)));
    uint x26 = 2624598754u;
    int e26 = as_int((uint)(((4294967295u >> (x26 & 17)) ^ -(uint)((x26 >> 6) & 1)) + ((x26 >> 7) & 1)));
    uint x27 = 2684621239u;
    int e27 = as_int((uint)(((x27 >> 0 >> (x27 & 17)) ^ -(uint)((x27 >> 6) & 1)) + ((x27 >> 7) & 1)));
    uchar4 r7 = convert_uchar4_sat((int4)(e25, e27, e25, e26));
    out[i + 3072] = (uint)r7.w;
    out[i + 3200] = (uint)r7.w;
    out[i + 3328] = (uint)r7.w;
    out[i + 3456] = (uint)r7.y;
  }
  {
    uint x29 = in[(i + 38) % 128];
    uint e29 = (uint)(((x29 >> 0 >> (x29 & 31)) ^ -(uint)((x29 >> 6) & 1)) + ((x29 >> 7) & 1));
    uint x30 = in[(i + 112) % 128];
    uint e30 = (uint)(((4294967295u >> (x30 & 17)) ^ -(uint)((x30 >> 6) & 1)) + ((x30 >> 7) & 1));
    uint r8 = hadd(e29, e30);
    out[i + 3584] = (uint)r8;
  }
  {
    uint x33 = in[(i + 78) % 128];
    int e33 = as_int((uint)(((4294967295u >> (x33 & 31)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1)));
    int r9 = popcount(e33);
    out[i + 3712] = (uint)r9;
  }
  {
    uint x37 = in[(i + 72) % 128];
    ushort e37 = (ushort)(((x37 >> 16 >> (x37 & 9)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1));
    uint x38 = in[(i + 115) % 128];
    ushort e38 = (ushort)(((x38 >> 16 >> (x38 & 9)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1));
    uint x39 = in[(i + 126) % 128];
    ushort e39 = (ushort)(((x39 >> 16 >> (x39 & 9)) ^ -(uint)((x39 >> 6) & 1)) + ((x39 >> 7) & 1));
    uint x40 = in[(i + 55) % 128];
    ushort e40 = (ushort)(((x40 >> 16 >> (x40 & 9)) ^ -(uint)((x40 >> 6) & 1)) + ((x40 >> 7) & 1));
    ushort4 r10 = mad_sat((ushort4)(e37, e39, e40, e40), (ushort4)(e38, e37, e39, e38), (ushort4)(e39, e37, e40, e37));
    out[i + 3840] = (uint)r10.z;
    out[i + 3968] = (uint)r10.x;
    out[i + 4096] = (uint)r10.w;
    out[i + 4224] = (uint)r10.y;
  }
  {
    uint x41 = 1066955590u;
    ushort e41 = (ushort)(((65535u >> (x41 & 9)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1));
    uint x42 = 2333118014u;
    ushort e42 = (ushort)(((x42 >> 16 >> (x42 & 9)) ^ -(uint)((x42 >> 6) & 1)) + ((x42 >> 7) & 1));
    uint x43 = 1808169282u;
    ushort e43 = (ushort)(((65535u >> (x43 & 9)) ^ -(uint)((x43 >> 6) & 1)) + ((x43 >> 7) & 1));
    uint x44 = 1075878077u;
    ushort e44 = (ushort)(((65535u >> (x44 & 9)) ^ -(uint)((x44 >> 6) & 1)) + ((x44 >> 7) & 1));
    ushort8 r11 = mad_sat((ushort8)(e41, e41, e44, e41, e41, e41, e41, e41), (ushort8)(e42, e42, e42, e44, e42, e43, e42, e43), (ushort8)(e43, e41, e42, e41, e42, e42, e42, e44));
    out[i + 4352] = (uint)r11.s4;
    out[i + 4480] = (uint)r11.s6;
    out[i + 4608] = (uint)r11.s3;
    out[i + 4736] = (uint)r11.s2;
  }
  {
    uint x45 = in[(i + 99) % 128];
    uint e45 = (uint)(((x45 >> 0 >> (x45 & 17)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1));
    uint x46 = in[(i + 28) % 128];
    uint e46 = (uint)(((4294967295u >> (x46 & 31)) ^ -(uint)((x46 >> 6) & 1)) + ((x46 >> 7) & 1));
    int3 r12 = convert_int3_sat((uint3)(e45, e46, e46));
    out[i + 4864] = (uint)r12.x;
    out[i + 4992] = (uint)r12.x;
    out[i + 5120] = (uint)r12.z;
    out[i + 5248] = (uint)r12.x;
  }
  {
    uint x49 = in[(i + 79) % 128];
    uint e49 = (uint)(((x49 >> 0 >> (x49 & 17)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1));
    ulong r13 = convert_ulong_sat(e49);
    out[i + 5376] = (uint)r13;
    out[i + 5504] = (uint)(r13 >> 32);
  }
  {
    uint x53 = in[(i + 68) % 128];
    uint e53 = (uint)(((4294967295u >> (x53 & 17)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1));
    uint x54 = in[(i + 36) % 128];
    uint e54 = (uint)(((4294967295u >> (x54 & 17)) ^ -(uint)((x54 >> 6) & 1)) + ((x54 >> 7) & 1));
    uint x55 = in[(i + 118) % 128];
    uint e55 = (uint)(((4294967295u >> (x55 & 17)) ^ -(uint)((x55 >> 6) & 1)) + ((x55 >> 7) & 1));
    uint x56 = in[(i + 127) % 128];
    uint e56 = (uint)(((x56 >> 0 >> (x56 & 17)) ^ -(uint)((x56 >> 6) & 1)) + ((x56 >> 7) & 1));
    ulong16 r14 = convert_ulong16((uint16)(e53, e55, e55, e56, e53, e56, e55, e55, e53, e56, e53, e55, e56, e53, e54, e56));
    out[i + 5632] = (uint)r14.s5;
    out[i + 5760] = (uint)(r14.s8 >> 32);
    out[i + 5888] = (uint)r14.s9;
    out[i + 6016] = (uint)(r14.s8 >> 32);
  }
  {
    uint x57 = in[(i + 51) % 128];
    char e57 = as_char((uchar)(((255u >> (x57 & 5)) ^ -(uint)((x57 >> 6) & 1)) + ((x57 >> 7) & 1)));
    uint x58 = in[(i + 11) % 128];
    char e58 = as_char((uchar)(((255u >> (x58 & 5)) ^ -(uint)((x58 >> 6) & 1)) + ((x58 >> 7) & 1)));
    uint x59 = in[(i + 24) % 128];
    char e59 = as_char((uchar)(((255u >> (x59 & 7)) ^ -(uint)((x59 >> 6) & 1)) + ((x59 >> 7) & 1)));
    char3 r15 = bitselect((char3)(e57, e59, e57), (char3)(e58, e59, e59), (char3)(e59, e57, e57));
    out[i + 6144] = (uint)r15.x;
    out[i + 6272] = (uint)r15.y;
    out[i + 6400] = (uint)r15.x;
    out[i + 6528] = (uint)r15.y;
  }
  {
    uint x61 = in[(i + 44) % 128];
    uint e61 = (uint)(((x61 >> 0 >> (x61 & 17)) ^ -(uint)((x61 >> 6) & 1)) + ((x61 >> 7) & 1));
    uint x63 = in[(i + 108) % 128];
    uint e63 = (uint)(((4294967295u >> (x63 & 17)) ^ -(uint)((x63 >> 6) & 1)) + ((x63 >> 7) & 1));
    uint4 r16 = clz((uint4)(e61, e63, e63, e63));
    out[i + 6656] = r16.w;
    out[i + 6784] = r16.z;
    out[i + 6912] = r16.w;
    out[i + 7040] = r16.x;
  }
  {
    uint x65 = in[(i + 93) % 128];
    uint e65 = (uint)(((x65 >> 0 >> (x65 & 31)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = in[(i + 43) % 128];
    uint e66 = (uint)(((x66 >> 0 >> (x66 & 17)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    uint x67 = in[(i + 22) % 128];
    uint e67 = (uint)(((x67 >> 0 >> (x67 & 17)) ^ -(uint)((x67 >> 6) & 1)) + ((x67 >> 7) & 1));
    uint x68 = in[(i + 111) % 128];
    uint e68 = (uint)(((4294967295u >> (x68 & 17)) ^ -(uint)((x68 >> 6) & 1)) + ((x68 >> 7) & 1));
    uint16 r17 = clamp((uint16)(e65, e67, e68, e66, e68, e68, e66, e65, e67, e68, e66, e66, e65, e65, e67, e66), min((uint16)(e66, e68, e66, e65, e67, e68, e65, e68, e67, e68, e68, e67, e67, e65, e66, e67), (uint16)(e67, e66, e66, e66, e68, e66, e68, e65, e67, e66, e66, e68, e68, e65, e68, e65)), (uint16)(e67, e66, e66, e66, e68, e66, e68, e65, e67, e66, e66, e68, e68, e65, e68, e65));
    out[i + 7168] = r17.sf;
    out[i + 7296] = r17.se;
    out[i + 7424] = r17.s5;
    out[i + 7552] = r17.sb;
  }
  {
    uint x69 = in[(i + 92) % 128];
    long e69 = as_long((ulong)(((18446744073709551615UL >> (x69 & 33)) ^ -(ulong)((x69 >> 6) & 1)) + ((x69 >> 7) & 1)));
    uint x70 = in[(i + 82) % 128];
    long e70 = as_long((ulong)(((18446744073709551615UL >> (x70 & 33)) ^ -(ulong)((x70 >> 6) & 1)) + ((x70 >> 7) & 1)));
    long r18 = (long)(e69 >= e70);
    out[i + 7680] = (uint)r18;
    out[i + 7808] = (uint)(r18 >> 32);
  }
  {
    uint x73 = in[(i + 77) % 128];
    long e73 = as_long((ulong)(((18446744073709551615UL >> (x73 & 63)) ^ -(ulong)((x73 >> 6) & 1)) + ((x73 >> 7) & 1)));
    uint x74 = in[(i + 4) % 128];
    long e74 = as_long((ulong)((((x74 * 11400714819323198485UL) >> (x74 & 33)) ^ -(ulong)((x74 >> 6) & 1)) + ((x74 >> 7) & 1)));
    uint x75 = in[(i + 31) % 128];
    long e75 = as_long((ulong)(((18446744073709551615UL >> (x75 & 33)) ^ -(ulong)((x75 >> 6) & 1)) + ((x75 >> 7) & 1)));
    uint x76 = in[(i + 97) % 128];
    long e76 = as_long((ulong)(((18446744073709551615UL >> (x76 & 33)) ^ -(ulong)((x76 >> 6) & 1)) + ((x76 >> 7) & 1)));
    ushort4 r19 = convert_ushort4((long4)(e73, e74, e76, e75));
    out[i + 7936] = (uint)r19.w;
    out[i + 8064] = (uint)r19.y;
    out[i + 8192] = (uint)r19.y;
    out[i + 8320] = (uint)r19.w;
  }
  {
    uint x77 = 4189740631u;
    long e77 = as_long((ulong)(((18446744073709551615UL >> (x77 & 33)) ^ -(ulong)((x77 >> 6) & 1)) + ((x77 >> 7) & 1)));
    short2 r20 = convert_short2_sat((long2)(e77, e77));
    out[i + 8448] = (uint)r20.x;
    out[i + 8576] = (uint)r20.y;
    out[i + 8704] = (uint)r20.hi;
    out[i + 8832] = (uint)r20.x;
  }
  {
    uint x81 = 2953413255u;
    long e81 = as_long((ulong)(((18446744073709551615UL >> (x81 & 63)) ^ -(ulong)((x81 >> 6) & 1)) + ((x81 >> 7) & 1)));
    uint x82 = 2284794143u;
    long e82 = as_long((ulong)((((x82 * 11400714819323198485UL) >> (x82 & 33)) ^ -(ulong)((x82 >> 6) & 1)) + ((x82 >> 7) & 1)));
    uint x84 = 4245488082u;
    long e84 = as_long((ulong)((((x84 * 11400714819323198485UL) >> (x84 & 33)) ^ -(ulong)((x84 >> 6) & 1)) + ((x84 >> 7) & 1)));
    long2 r21 = mul_hi((long2)(e81, e82), (long2)(e82, e84));
    out[i + 8960] = (uint)r21.hi;
    out[i + 9088] = (uint)(r21.x >> 32);
    out[i + 9216] = (uint)(r21.y >> 32);
    out[i + 9344] = (uint)r21.y;
  }
  {
    uint x85 = in[(i + 18) % 128];
    uint e85 = (uint)(((4294967295u >> (x85 & 31)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1));
    uint x86 = in[(i + 17) % 128];
    uint e86 = (uint)(((4294967295u >> (x86 & 17)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1));
    uint x88 = in[(i + 76) % 128];
    uint e88 = (uint)(((4294967295u >> (x88 & 17)) ^ -(uint)((x88 >> 6) & 1)) + ((x88 >> 7) & 1));
    long16 r22 = convert_long16_sat((uint16)(e85, e88, e86, e88, e88, e86, e85, e86, e86, e88, e86, e85, e85, e88, e85, e88));
    out[i + 9472] = (uint)(r22.s3 >> 32);
    out[i + 9600] = (uint)r22.se;
    out[i + 9728] = (uint)r22.sd;
    out[i + 9856] = (uint)(r22.s2 >> 32);
  }
  {
    uint x89 = in[(i + 82) % 128];
    uint e89 = (uint)(((x89 >> 0 >> (x89 & 17)) ^ -(uint)((x89 >> 6) & 1)) + ((x89 >> 7) & 1));
    uint x90 = in[(i + 68) % 128];
    uint e90 = (uint)(((x90 >> 0 >> (x90 & 17)) ^ -(uint)((x90 >> 6) & 1)) + ((x90 >> 7) & 1));
    uint x91 = in[(i + 119) % 128];
    uint e91 = (uint)(((4294967295u >> (x91 & 31)) ^ -(uint)((x91 >> 6) & 1)) + ((x91 >> 7) & 1));
    uint2 r23 = mad_sat((uint2)(e89, e89), (uint2)(e90, e90), (uint2)(e91, e90));
    out[i + 9984] = r23.even;
    out[i + 10112] = r23.y;
    out[i + 10240] = r23.y;
    out[i + 10368] = r23.hi;
  }
  {
    uint x93 = 2069314309u;
    long e93 = as_long((ulong)(((18446744073709551615UL >> (x93 & 63)) ^ -(ulong)((x93 >> 6) & 1)) + ((x93 >> 7) & 1)));
    uint x94 = 478695579u;
    long e94 = as_long((ulong)(((18446744073709551615UL >> (x94 & 33)) ^ -(ulong)((x94 >> 6) & 1)) + ((x94 >> 7) & 1)));
    ulong4 r24 = abs((long4)(e93, e94, e93, e94));
    out[i + 10496] = (uint)r24.w;
    out[i + 10624] = (uint)r24.x;
    out[i + 10752] = (uint)r24.y;
    out[i + 10880] = (uint)r24.y;
  }
}
"""
b1 = buffer size=4199 data=202
b2 = buffer size=44096 data=189
set_args k b2,b1
launch k size=32,4,1 local=16,4,1 event=e3
read b1 flush=yes
read b2
