clfuzz 1
b1 = buffer size=1
write b1 event=e1
b2 = buffer size=1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
u1 = user_event
write b2 size=1 data=2 queue=q1 wait=u1 blocking=no
barrier queue=q1
barrier queue=q1 wait=e1 event=e2
status e2
