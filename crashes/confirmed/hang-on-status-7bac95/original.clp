clfuzz 1
repeat 20000
  d1 = partition equally=yes
  x1 = context partition=d1 devices=0,1
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE device=1
  b = buffer size=1
  fill b pattern=0x01 queue=q1 event=e
  on_status e
  wait e
end
