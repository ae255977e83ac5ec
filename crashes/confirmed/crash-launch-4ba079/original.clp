clfuzz 1
setting "POCL_DEBUG=all"
setting "POCL_DEVICES=pthread pthread"
q1 = queue modern=yes
q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE device=1
b3 = buffer size=64
b4 = buffer size=64
b5 = buffer size=64
b6 = buffer size=64
b8 = buffer size=16384 data=145
i7 = image size=130 type=IMAGE1D_BUFFER order=BGRA buffer=b8
k9 = kernel write_1d_buffer_ui
b10 = buffer size=1024 data=102
set_args k9 i7,b10
v11 = svm size=256 fine=yes
svm_declare k9 v11
launch k9 size=64 offset=24 local=1 queue=q2 flush=yes
s12 = sub_buffer b8 origin=1408 size=14976
s13 = sub_buffer b8 origin=8320 size=8064 flags=READ_ONLY
u15 = user_event
barrier queue=q2
read_image i7 origin=129 region=1 row_pitch=16 queue=q2 wait=u15 event=e16 blocking=no
image_from_buffer i7 b3 origin=32 region=3 queue=q2 wait=u15,e16
marker queue=q2 wait=u15,e16 event=e17
t18 = sampler addressing=CLAMP_TO_EDGE
svm_migrate v11 flags=HOST size=63 queue=q2 wait=u15 event=e19
k20 = kernel write_1d_buffer_ui
set_args k20 i7,v11+64
barrier queue=q2
launch k20 offset=129 local=1 queue=q2 wait=e17,u15,e16,e19 flush=yes
t21 = sampler addressing=CLAMP
barrier queue=q2
read_image i7 region=128 row_pitch=524 queue=q2 blocking=no
status e16
status e17
status e19
complete u15
read b3
read b4
read b5
read b6 flush=yes
read b8 queue=q2
read b10
svm_read v11 event=e23
