clfuzz 1
b1 = buffer size=1
read b1 event=e1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
u1 = user_event
barrier queue=q1 wait=u1
marker queue=q1 wait=e1 event=e2
status e2
