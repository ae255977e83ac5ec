clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE modern=yes
q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
b1 = buffer size=1048577 flags=READ_WRITE|ALLOC_HOST_PTR
m1 = map b1 size=31993
u1 = user_event
complete u1
wait u1
m2 = map b1 offset=1048574 size=1 queue=q2 wait=u1
unmap m2 queue=q2
unmap m1 queue=q1 wait=u1 event=e1
finish q2
fill b1 pattern=0xeb size=1048577 queue=q2 wait=e1
finish q2
m3 = map b1 flags=READ|WRITE size=257 queue=q1 wait=e1 event=e2 blocking=no
q41 = queue
on_destroy b1
wait e2
unmap m3 queue=q41 event=e48
m44 = map b1 flags=WRITE_INVALIDATE_REGION wait=e48
unmap m44
marker queue=q41 event=e46
finish
write b1 offset=15137 size=1 data=15 queue=q41 wait=e46 skew=1
v49 = svm size=4198 fine=yes
svm_write v49 data=168 queue=q1
barrier queue=q1
svm_fill v49 pattern=0x39393939 offset=8 size=28 queue=q1
m50 = map b1 flags=READ|WRITE size=549324 queue=q41 wait=u1,e48
store m50 offset=131072 size=418251 data=176
barrier queue=q1
svm_fill v49 pattern=0x2c91f65bc0258aef offset=24 size=4088 queue=q1 event=e51
flush q41
unmap m50 queue=q2 wait=e2,e46 event=e52 flush=yes
d54 = partition equally=yes
x53 = context partition=d54
b55 = buffer size=2 data=64
retain b55
b56 = buffer size=16999 data=67
release x53
release d54
read b56 size=17
read b55
read b56 event=e59
use
read b1 wait=e52
svm_read v49 wait=e51
