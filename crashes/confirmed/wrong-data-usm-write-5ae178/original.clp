clfuzz 1
repeat 200
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
  w1 = usm size=4MiB
  w2 = usm size=4
  usm_write w1
  usm_read w1 queue=q1 blocking=no
  usm_write w2 data=2 queue=q1 blocking=no
  usm_free w1 waits=yes
end
