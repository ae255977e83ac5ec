clfuzz 1
setting "POCL_CPU_MAX_CU_COUNT=5"
setting "POCL_DEVICES=basic"
setting "POCL_PREGION_VALUE_REMAT=0"
setting "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=16"
setting "POCL_WORK_GROUP_METHOD=cbs"
q1 = queue properties=PROFILING_ENABLE
u2 = user_event
k3 = kernel digest
b4 = buffer size=384 data=31
b5 = buffer size=4097 data=227
set_args k3 b4,b5,1,2
launch k3 size=16 local=1 queue=q1 event=e6
launch k3 size=16 local=1 queue=q1 wait=u2 event=e7
copy_rect b5 b4 region=16,16 source_origin=7,8,2 source_slice_pitch=256 target_row_pitch=16 queue=q1 wait=e7,e6 event=e8
s9 = sub_buffer b5 origin=640 size=161 flags=READ_WRITE
v10 = svm size=256 fine=yes alignment=1
svm_write v10 data=191 queue=q1 event=e11 blocking=no
launch k3 size=16 local=1 queue=q1
launch k3 size=4 local=1 queue=q1
svm_migrate v10 size=192 queue=q1 wait=u2
read b4 queue=q1 blocking=no
status e7
status e8
status e11
complete u2
read b5 queue=q1 wait=e7 flush=yes
svm_read v10 queue=q1
