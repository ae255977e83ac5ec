clfuzz 1
repeat 40000
  d1 = partition equally=yes
  x1 = context partition=d1 devices=0,1
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE device=1
  b1 = buffer size=1
  fill b1 pattern=0x01 queue=q1 event=e1
  on_status e1
end
