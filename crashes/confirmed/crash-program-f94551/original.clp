clfuzz 1
k = kernel options="-cl-std=CL3.0" code="""
global ulong4 kept1_8[128];
kernel void test_8(global uint out[784], const global uint in[128]) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    uint x1 = l;
    ulong4 *p1 = &kept1_8[i];
    global ulong4 *p2 = to_global(p1);
    ulong4 *p3 = &*p2;
    if (l >= g) p3 = &kept1_8[i];
    out[i] = (uint)mad_sat((long4)(as_long((ulong)(uint)(*p2).y * 11400714819323198485UL), as_long((ulong)(uint)(*p2).y * 11400714819323198485UL), as_long((ulong)2816u * 11400714819323198485UL), as_long((ulong)(uint)((*p2).y >> 32) * 11400714819323198485UL)) ^ (long4)(as_long((ulong)(uint)kept1_8[i].x * 11400714819323198485UL), as_long((ulong)x1 * 11400714819323198485UL), as_long((ulong)x1 * 11400714819323198485UL), as_long((ulong)x1 * 11400714819323198485UL)), (long4)(as_long((ulong)(uint)kept1_8[i].z * 11400714819323198485UL), as_long((ulong)(uint)kept1_8[i].z * 11400714819323198485UL), as_long((ulong)1u * 11400714819323198485UL), as_long((ulong)x1 * 11400714819323198485UL)), clamp((long4)(as_long((ulong)x1 * 11400714819323198485UL), as_long((ulong)in[42] * 11400714819323198485UL), as_long((ulong)13u * 11400714819323198485UL), as_long((ulong)x1 * 11400714819323198485UL)), (long4)(30), (long4)(44))).z;
    kept1_8[i] = clamp(convert_ulong4((ushort4)((ushort)in[(uint)convert_int_sat((convert_float4((uchar4)((uchar)(uint)kept1_8[i].x)) * convert_float4((uchar4)((uchar)x1, (uchar)700552546u, (uchar)(uint)(kept1_8[i].y >> 32), (uchar)n)) + convert_float4((uchar4)((uchar)(uint)((*p2).y >> 32)))).w) % 128], (ushort)g, (ushort)16u, (ushort)n)), (ulong4)(39), (ulong4)(41));
    int2 v1 = convert_int2_sat((uint2)((uint)(*p2).y, (uint)(kept1_8[i].y >> 32)));
    v1 = mad_sat(clamp((int2)(as_int((uint)(uint)(*p2).y), as_int((uint)g)), (int2)(9), (int2)(35)), popcount((int2)(v1.x, v1.x)), hadd((int2)(v1.x, v1.x), v1));
    kept1_8[i] = *p3;
    *p3 = *p3;
    *p2 = mad_hi(*p3, *p2, min(*p3, (ulong4)((ulong)x1 * 11400714819323198485UL)));
    *p2 = *p3;
    out[i + 128] = x1;
    out[i + 256] = (uint)v1.y ^ 83u ^ ((uint)((*p3).y >> 32) | (uint)(*p2).y);
    out[i + 384] = x1;
    out[i + 512] = (uint)v1.y;
    out[i + 640] = (uint)v1.y;
  }
}
"""
b1 = buffer size=256 data=33
b2 = buffer size=4200 data=7
b3 = buffer size=512 data=116
set_args k b2,b3
launch k size=64 offset=0 local=32
read b1
read b2 event=e4
read b3
set_args k b2,b3
launch k size=64 offset=0 local=32 event=e5
read b2 event=e6
set_args k b2,b3
launch k size=64 offset=0 local=32 event=e7
read b2
