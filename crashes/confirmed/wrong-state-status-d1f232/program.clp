clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
c1 = command_buffer queue=q1
finalize c1
q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
u1 = user_event
enqueue c1 queue=q2 wait=u1 event=e1
status e1
