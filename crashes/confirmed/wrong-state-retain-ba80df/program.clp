clfuzz 1
repeat 30000
  d1 = partition equally=yes
  x1 = context partition=d1 devices=0,1
  b1 = buffer size=1
  on_destroy b1
  q1 = queue device=1
  m1 = map b1 size=1 queue=q1
  q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE device=1
  unmap m1 queue=q2
end
