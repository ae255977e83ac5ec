clfuzz 1
setting "POCL_DEVICES=basic"
b1 = buffer size=2
u1 = user_event
copy b1 b1 target_offset=1 size=1 wait=u1
thread
  complete u1
thread
  b2 = buffer size=1 data=1
  read b2
