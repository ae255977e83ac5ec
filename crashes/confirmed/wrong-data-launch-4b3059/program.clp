clfuzz 1
repeat 200
  marker event=e1
  k1 = kernel copy_bytes
  b1 = buffer size=1
  b2 = buffer size=1 data=1
  set_args k1 b1,b2
  marker event=e2
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
  launch k1 queue=q1 wait=e2
  barrier queue=q1
  barrier queue=q1 wait=e1
  read b1 queue=q1
end
