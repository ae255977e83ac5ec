clfuzz 1
repeat 600
  w1 = usm size=962694
  usm_write w1
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
  usm_read w1 queue=q1 blocking=no
  w2 = usm size=1
  usm_write w2 data=2 queue=q1 blocking=no
  usm_free w1 waits=yes
end
