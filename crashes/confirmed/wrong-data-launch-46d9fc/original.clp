clfuzz 1
k = kernel code="""
constant uint fixed1_6[1] = {72};
kernel void test_6(global uint out[7312], const global uint in[128], uint a, uint b) {
  local uint tile2[128];
  uint l = get_local_id(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    uint x6 = l;
    uint array1[16];
    for (uint j1 = 0; j1 < 16; j1++) array1[j1] = 129u << x6;
    tile2[l] = in[g % 128] * in[(l == 3 ? x6 : fixed1_6[0]) % 128];
    uint *p3 = &array1[array1[g % 16] % 13];
    if (l <= 3) p3 = &array1[192u % 15];
    barrier(CLK_GLOBAL_MEM_FENCE);
    p3[array1[0] % 2] = (x6 & in[array1[5] % 128]) - (fixed1_6[0] ^ x6);
    out[i + 1792] = x6;
    for (uint j2 = 0; j2 < 16; j2++) out[i + 1920 + j2 * 128] = array1[j2];
    out[i + 3968] = p3[0];
    out[i + 4096] = p3[1];
    out[i + 4224] = tile2[l];
  }
}
"""
b1 = buffer size=4200 data=90
b2 = buffer size=29248 data=44
set_args k b2,b1,5,4
launch k size=48 local=24
read b1
read b2
set_args k b2,b1,2,4
launch k size=48 local=24
read b2
set_args k b2,b1,40,2
launch k size=48 local=24
read b2 event=e3
