clfuzz 1
repeat 100
  setting "POCL_DEVICES=basic"
  k1 = kernel code="""
kernel void test(void) {
}
"""
  u1 = user_event
  launch k1 wait=u1
  thread
    complete u1
  thread
    b1 = buffer size=1 data=1
    read b1
end
