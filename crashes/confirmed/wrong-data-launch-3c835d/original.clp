clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
f1 = pipe packet=1 capacity=3
k1 = kernel put_1 options="-cl-std=CL3.0"
k2 = kernel get_1 options="-cl-std=CL3.0"
b1 = buffer size=256 data=29
set_args k1 f1,b1,2
launch k1 offset=0 local=1
set_args k2 f1,b1,1
k66 = kernel affine
set_args k66 b1,data:72
launch k66 size=3 offset=61 local=1 event=e67
launch k2 local=1
set_args k2 f1,b1,1
launch k2 local=1 event=e1
set_args k1 f1,b1,1
launch k1 task=yes
set_args k2 f1,b1,1
launch k1 local=1 event=e2
set_args k1 f1,b1,3
set_args k2 f1,b1,3
launch k2 local=1
set_args k1 f1,b1,3
launch k1 task=yes
set_args k2 f1,b1,3
launch k2 local=1
set_args k1 f1,b1,3
launch k1 local=1
set_args k2 f1,b1,2
launch k2 local=1 event=e3
set_args k2 f1,b1,1
launch k2 offset=0 local=1
x68 = context
on_destroy x68
use
read b1
