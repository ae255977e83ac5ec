clfuzz 1
k1 = kernel options="-cl-opt-disable" code="""
void helper(uint *p) {
  uint i = get_global_id(0);
}
kernel void test(void) {
  uint i = 0;
  helper(&i);
}
"""
launch k1 event=e1
wait e1
