clfuzz 1
setting "POCL_PREGION_VALUE_REMAT=0"
setting "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=16"
setting "POCL_WORK_GROUP_SPECIALIZATION=0"
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
k2 = kernel stage
b3 = buffer size=256 data=173
b4 = buffer size=2048 data=76
set_args k2 b3,b4,local:2
launch k2 size=105 local=1
b6 = buffer size=2048 data=105
set_args k2 b4,b6,local:32
finish
launch k2 size=1024 local=16 queue=q1 event=e7
launch k2 local=1 queue=q1 wait=e7
barrier queue=q1
launch k2 size=63 local=1 queue=q1 wait=e7 event=e8
p9 = program reverse_groups via=link options="-cl-std=CL1.1" link_options="-cl-finite-math-only"
k10 = kernel_of p9
read b3
read b4 wait=e7,e8 event=e11
read b6
