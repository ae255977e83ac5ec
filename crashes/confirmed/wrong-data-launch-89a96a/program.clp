clfuzz 1
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k1 = kernel code="""
kernel void test(global uint *out) {
  uint g = 1 + get_group_id(0);
  out[get_global_id(0)] = mad_sat(convert_int_sat(get_local_id(0) * 11400714819323198485UL), as_int(g), convert_int_sat(g));
}
"""
b1 = buffer size=32
set_args k1 b1
launch k1 size=8 local=4
read b1
