clfuzz 1
setting "POCL_DEBUG=all"
setting "POCL_DEVICES=pthread pthread"
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
i1 = image size=1,13 type=IMAGE1D_ARRAY channel=UNORM_INT8 flags=ALLOC_HOST_PTR
retain i1
on_destroy i1
c1 = command_buffer queue=q1 flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
marker queue=q1 event=e1
i2 = image size=1,13 type=IMAGE1D_ARRAY channel=UNSIGNED_INT16
u17 = user_event
q18 = queue modern=yes
b20 = buffer size=24 data=212
image_from_buffer i2 b20 origin=0,8 region=1,3 queue=q18 event=e21
c22 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
image_from_buffer i2 b20 origin=0,8 region=1,3 queue=c22 event=e23
image_from_buffer i2 b20 origin=0,8 region=1,3 queue=c22 wait=e23
image_from_buffer i2 b20 origin=0,8 region=1,3 queue=c22
finalize c22
enqueue c22 queue=q18 wait=u17
v25 = svm size=2049 fine=yes
complete u17
svm_write v25 data=198 wait=e1,u17
finish
m24 = svm_map v25 flags=READ|WRITE offset=2048 size=1 queue=q18
store m24 size=1 data=72
unmap m24 queue=q18 wait=e21 flush=yes
copy_image i2 i2 source_origin=0,10 target_origin=0,4 region=1,3 queue=q1 wait=e1
k27 = kernel turn_groups
set_args k27 v25,local:256,data:197
launch k27 size=512 local=64 queue=q18 event=e28 flush=yes
launch k27 size=64 local=64 queue=q18 wait=u17 event=e29
launch k27 size=3 local=1 queue=q1 wait=e21,e28,e29 event=e30
launch k27 size=9 local=1 queue=q18 wait=e30,u17,e1
barrier queue=q1
copy_image i2 i2 source_origin=0,10 target_origin=0,4 region=1,3 queue=q1 wait=e1
read_image i1 queue=q1 wait=e1,e28
finish q1
read_image i2 queue=q18 wait=u17,e28 event=e31
read b20 queue=q1
svm_read v25 queue=q18 wait=u17 event=e32
