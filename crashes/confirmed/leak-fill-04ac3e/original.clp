clfuzz 1
repeat 200 leaks=yes
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE
  b1 = buffer size=8192 flags=COPY_HOST_PTR data=88
  retain b1
  s1 = sub_buffer b1 origin=896 size=7296
  retain s1
  m1 = map s1 flags=WRITE
  flush
  i51 = image size=1,12 type=IMAGE1D_ARRAY channel=SNORM_INT8 flags=COPY_HOST_PTR data=35 row_pitch=4 slice_pitch=4
  c52 = command_buffer flags=MUTABLE_KHR
  k53 = kernel reverse_groups
  set_args k53 s1,local:8
  launch k53 size=1760 offset=64 local=1 queue=c52 event=e54
  set_args k53 b1,local:4
  launch k53 offset=2047 local=1 queue=c52 wait=e54 event=e56
  finalize c52
  unmap m1 queue=q1 event=e58
  finish q1
  fill s1 pattern=0x066bd035 offset=508 size=6780 wait=e58 event=e59
  read b1 queue=q1 wait=e59 event=e60
  read_image i51
end
