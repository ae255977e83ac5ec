clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
b2 = buffer size=4096 data=62
b3 = buffer size=256 data=250
copy b2 b3 source_offset=2048 size=256 event=e4
v5 = svm size=256 alignment=8
svm_write v5 data=119 wait=e4
retain q1
copy b2 b3 source_offset=4064 target_offset=224 size=32 queue=q1 wait=e4
release e4
finish
barrier queue=q1
write b2 offset=2 size=8 data=116 queue=q1 event=e6 flush=yes
x7 = context
on_destroy x7
b8 = buffer size=257 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=189
migrate b8
v9 = svm size=59253 fine=yes
svm_write v9 data=62
svm_queued_free v9 callback=yes
v10 = svm size=17000 fine=yes alignment=4
svm_write v10 data=217 event=e11
svm_queued_free v10 wait=e11
v12 = svm size=657 fine=yes
svm_write v12 data=18
svm_copy v12 v12 source_offset=256 size=17 wait=e11
read b8 size=128 event=e13 blocking=no
finish
svm_host_copy size=32 data=166
svm_fill v12 pattern=0xe449ae13 offset=68 size=588 event=e15
read b8 wait=e13
svm_read v12
use
read b2 queue=q1 wait=e6
read b3 queue=q1 wait=e6 event=e16
svm_read v5 queue=q1 wait=e6 event=e17 flush=yes
use x7
