clfuzz 1
q1 = queue
u2 = user_event
status u2
b3 = buffer size=256 data=48
write b3 size=14 data=199 edge=yes
b4 = buffer size=513 data=214
s5 = sub_buffer b4 origin=512 size=1
u6 = user_event
status u2
read s5 size=1 event=e7
marker queue=q1 event=e8 flush=yes
write s5 size=1 data=194 queue=q1 wait=e7,u6 event=e9 blocking=no
complete u2
complete u6
release b3
write s5 size=1 data=234 queue=q1 event=e10 blocking=no
barrier legacy=yes queue=q1 wait=e8
read b4 queue=q1
