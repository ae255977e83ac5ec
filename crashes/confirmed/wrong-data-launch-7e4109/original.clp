clfuzz 1
k1 = kernel get_3 options="-cl-std=CL3.0"
f1 = pipe packet=3 capacity=1
b1 = buffer size=3
set_args k1 f1,b1,1
launch k1
k2 = kernel put_group_3 options="-cl-std=CL3.0"
b2 = buffer size=3 data=1
set_args k2 f1,b2,1
launch k2
launch k1
read b1
